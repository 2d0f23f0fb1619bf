import { pathsInText } from "@squad/hygiene";
import { expect, test } from "vitest";

test.each([
  ["Add the model in src/models/user.py.", ["src/models/user.py"]],
  ["Wire `src/a.ts:10-20`, `src/b/` and **lib/c.go** (see main.go)", ["src/a.ts", "src/b/", "lib/c.go", "main.go"]],
  ["**Start it (cmd/server.go)**", ["cmd/server.go"]],
  ["Create tests/unit/ and `internal/store`, then Dockerfile", ["tests/unit/", "internal/store", "Dockerfile"]],
  ["Edit app/(shop)/[id]/page.tsx and src/**/*.{ts,tsx}", ["app/(shop)/[id]/page.tsx", "src/**/*.{ts,tsx}"]],
  ["Fill src/pkg/__init__.py and src\\win\\a.cs", ["src/pkg/__init__.py", "src/win/a.cs"]],
  ["設定（src/config.ts）を直す", ["src/config.ts"]],
  ["Follow [docs/a.md](https://example.com/b.md)", ["docs/a.md"]],
  ["Run `go test ./...` on Node.js w/ CI/CD, e.g. for v1.2", []],
  ["Serve `/api/v1/users` at https://example.com/a.js with `*/*`", []],
  ["Call `config.Load`, `ToolProfile`, `isRead/STATUS_OPENED` and `@scope/pkg` on each `.md` lockfile", []],
])("%s", (text, paths) => {
  expect(pathsInText(text)).toEqual(paths);
});
