import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";

/** How long a process can outlive a Squad that was killed. */
export const ORPHAN_LIFE_MS = 1000;

// Reads lines of "<id> <parent> <group> <state> [command and environment]", and of "/proc/<id>/environ" for those that
// hold the mark. Prints the living processes that are marked, known or in the group, with all their descendants, each
// after its parent.
const FAMILY = `
function show(id) { if ((id in parent) && (id in mine) && !shown[id]++) { show(parent[id]); print id } }
BEGIN { split(known, ids); for (i in ids) mine[ids[i]] }
/^\\/proc/ { split($0, part, "/"); mine[part[3]]; next }
/^[0-9]+ \\(/ { id = $1; sub(/.*\\) /, ""); $0 = id " " $2 " " $3 " " $1 }
$4 !~ /^Z/ { parent[$1] = $2; if ($3 == group || index($0, "SQUAD_PROCESS_" mark "=")) mine[$1] }
END {
  do { grew = 0; for (id in parent) if (!(id in mine) && (parent[id] in mine)) { mine[id]; grew = 1 } } while (grew)
  for (id in parent) show(id)
}`;

// The loop that reads ends when Squad's end of the pipe closes, which even `kill -9` cannot prevent.
// All are suspended before any is ended, or a script could see its command end and run the next one. Parents are
// suspended first, as a shell with job control would go on from that too. They are woken last, as the system hangs up
// on a suspended group that loses its parent.
const SCRIPT = `mark=$1 program=$2 group=none grace=0.6
while read -r name value; do case $name in group) group=$value;; grace) grace=$value;; esac; done
family() {
  if [ -r /proc/self/environ ]; then
    grep -lsF "SQUAD_PROCESS_$mark=" /proc/[0-9]*/environ; grep -ahs '' /proc/[0-9]*/stat
  else
    ps -axEww -o pid= -o ppid= -o pgid= -o state= -o command=
  fi | awk -v mark="$mark" -v group="$group" -v known="$*" "$program"
}
end_with() {
  kill -s STOP $left; left=$(family $left); kill -s STOP $left
  kill -s "$1" $left
  reversed=; for id in $left; do reversed="$id $reversed"; done
  kill -s CONT $reversed
}
left=$(family)
[ -n "$left" ] || exit 0
end_with TERM
sleep "$grace" & timer=$!
while left=$(family $left); [ -n "$left" ] && kill -0 $timer; do sleep 0.02; done
kill $timer
for round in 1 2 3 4 5; do [ -n "$left" ] || break; end_with KILL; left=$(family $left); done`;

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
  const watcher = spawn("/bin/sh", ["-c", SCRIPT, "squad-reaper", id, FAMILY], {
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
