name: Spec hygiene

on:
  pull_request:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  specs:
    # A pull request from a fork may not be given the repository's variables.
    if: vars.SQUAD_SOURCE != '' || !github.event.pull_request.head.repo.fork
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
          # A spec's age and drift come from its history.
          fetch-depth: 0
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - name: Install Squad
        env:
          SQUAD_SOURCE: ${{ vars.SQUAD_SOURCE }}
        run: |
          case "$SQUAD_SOURCE" in
            git+*://*) npm install --global --allow-git=all "$SQUAD_SOURCE" ;;
            *)
              echo "::error::Set the repository variable SQUAD_SOURCE to Squad's git URL: git+https://<host>/<path>.git#<commit>"
              exit 1
              ;;
          esac
      - name: Check the specs
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: squad spec check --format github ${BASE:+--since "$BASE"}

# Written by Squad (revision 1, checksum e6700e9ee41f). "squad upgrade" refreshes it until you edit it.
