import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { commandLines, isRunning, ownIdentity } from "./identity.ts";

/** Far longer than a reaper takes, so that only one that is stuck is given up on. */
const PATIENCE_MS = 30_000;

// Reads lines of "<id> <parent> <group> <state> [command and environment]", and of "/proc/<id>/environ" for those that
// hold the mark. Prints the living processes that are marked, known or in the group, with all their descendants, each
// after its parent.
//
// A scan is no snapshot, so the status says whether it may have missed one. It is 1 if:
// - A member is new or running, and so may have forked since the listing.
// - Some process had ended when it was read ("gone", or a zombie), and one that may be its child is there "now".
// - A stray is running, as a mark cannot be read in the middle of an exec. A stray is what may be our orphan: it is
//   younger than the reaper, and its parent is gone or is one of Squad's ancestors.
// It is 2 if one more such scan settles it: the strays are asleep, or `ps` gives too little to tell.
const FAMILY = `
function show(id) { if ((id in parent) && (id in mine) && !shown[id]++) { show(parent[id]); print id } }
BEGIN { split(known, ids); for (i in ids) { mine[ids[i]]; old[ids[i]] } }
/^gone$/ { ended = 1; next }
/^now / { if (ended && !(substr($2, 7) in born)) unsure = 1; next }
/^\\/proc/ { split($0, part, "/"); mine[part[3]]; next }
/^[0-9]+ \\(/ { id = $1; sub(/.*\\) /, ""); born[id] = $20 + 0; $0 = id " " $2 " " $3 " " $1 }
$4 ~ /^Z/ { ended = 1; next }
{ parent[$1] = $2; state[$1] = $4; if ($3 == group || index($0, "SQUAD_PROCESS_" mark "=")) mine[$1] }
END {
  do { grew = 0; for (id in parent) if (!(id in mine) && (parent[id] in mine)) { mine[id]; grew = 1 } } while (grew)
  for (id = parent[self]; (id in parent) && !(id in above); id = parent[id]) above[id]
  delete above[squad]; above[1]
  for (id in parent) {
    show(id)
    if (id in mine) { if (!(id in old) || state[id] ~ /^R/) unsure = 1 }
    else if (!(id in born)) again = 2
    else if (born[id] >= born[self] && id != self && ((parent[id] in above) || !(parent[id] in parent))) {
      again = 2; if (state[id] ~ /^[RD]/) unsure = 1
    }
  }
  exit (unsure ? 1 : again + 0)
}`;

// The loop that reads ends when Squad's end of the pipe closes, which even `kill -9` cannot prevent.
// All are suspended before any is ended, or a script could see its command end and run the next one. Parents are
// suspended first, as a shell with job control would go on from that too. They are woken last, as the system hangs up
// on a suspended group that loses its parent. It takes two quiet scans to know that all are suspended: one sees that
// none is still forking, and the next that none had.
const SCRIPT = `squad=\${1%%-*} mark=$2 program=$3 group=none grace=0.6 left= tries='1 2 3 4 5 6 7 8 9 10'
while read -r name value; do case $name in group) group=$value;; grace) grace=$value;; esac; done
family() {
  if [ -r /proc/self/environ ]; then
    grep -lsF "SQUAD_PROCESS_$mark=" /proc/[0-9]*/environ; grep -ahs '' /proc/[0-9]*/stat || echo gone
    printf 'now %s\\n' /proc/[0-9]*
  else
    ps -axEww -o pid= -o ppid= -o pgid= -o state= -o command=
  fi | awk -v mark="$mark" -v group="$group" -v known="$*" -v self=$$ -v squad="$squad" "$program"
}
scan() { left=$(family $left); statuses=$statuses$?; }
any_left() {
  statuses=
  for try in $tries; do scan; [ -z "$left" ] || return 0; case $statuses in *0|*22) break;; esac; done
  return 1
}
end_with() {
  statuses=; kill -s STOP $left
  for try in $tries; do scan; kill -s STOP $left; case $statuses in *[02][02]) break;; esac; done
  kill -s "$1" $left
  reversed=; for id in $left; do reversed="$id $reversed"; done
  kill -s CONT $reversed
}
any_left || exit 0
end_with TERM
sleep "$grace" & timer=$!
while any_left && kill -0 $timer; do sleep 0.02; done
kill $timer
for round in 1 2 3 4 5; do [ -n "$left" ] || break; end_with KILL; any_left; done`;

let owner: string | undefined;

/** Ends a family of processes when asked to, or when this process dies. */
export interface Reaper {
  /** Whatever is started with this in its environment belongs to the family, as does all that it starts. */
  mark: Record<string, string>;
  /** Adds a process group. */
  addGroup(id: number): void;
  /** Asks the family to end, and kills what is left of it after `graceMs`. */
  reap(graceMs?: number): Promise<void>;
}

/** A process group is not enough: agents' programs give each command a group or a session of its own. */
export function startReaper(): Reaper {
  const id = randomUUID().replaceAll("-", "");
  owner ??= ownIdentity();
  const watcher = spawn("/bin/sh", ["-c", SCRIPT, "squad-reaper", owner, id, FAMILY], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}`, LC_ALL: "C" },
  });
  // It cannot start on Windows, where the system ends a process's children with it.
  const ended = new Promise((resolve) => watcher.on("error", resolve).on("exit", resolve));
  watcher.stdin?.on("error", () => {});
  return {
    mark: { [`SQUAD_PROCESS_${id}`]: "1" },
    addGroup: (group) => void watcher.stdin?.write(`group ${group}\n`),
    async reap(graceMs = 0): Promise<void> {
      if (watcher.stdin?.writable) watcher.stdin.end(`grace ${graceMs / 1000}\n`);
      await ended;
    },
  };
}

/** Waits for the reapers of every Squad that was killed. Until they are done, its workers may still be writing. */
export async function orphansEnded(): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  const isOrphaned = ([, owner = ""]: string[]): boolean => isRunning(owner) === false;
  while ([...commandLines().matchAll(/squad-reaper (\d+-\w+-\w+)/g)].some(isOrphaned) && performance.now() < deadline)
    await sleep(50);
}
