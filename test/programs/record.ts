import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A shell script that runs the real program, and keeps what each start of it gave. */
export function recorder(program: string): string {
  return `echo >> "$here/starts"; n=$(($(wc -l < "$here/starts") - 1))
'${program}' "$@" > "$here/$n.stdout" 2> "$here/$n.stderr"; status=$?
for arg; do case $arg in --usage-output-file=*) cp "\${arg#*=}" "$here/$n.usage" 2> /dev/null;; esac; done
printf $status > "$here/$n.status"; cat "$here/$n.stdout"; cat "$here/$n.stderr" >&2; exit $status`;
}

/** Saves what the recorder kept in `bin` for `npm test` to replay: a line for each start, without this computer's paths. */
export function record(name: string, bin: string, { base, folder, url }: Record<string, string>): void {
  const scrubbed = (file: string) =>
    (existsSync(file) ? readFileSync(file, "utf8") : "")
      .replace(/^\{.*"(subtype":"init|type":"session\.skills_loaded)".*$/gm, withoutLists)
      .replaceAll(folder, "/project")
      .replaceAll(folder.replaceAll("/", "-"), "-project")
      .replaceAll(base, "")
      .replaceAll(url, "http://model")
      .replace(/\/[\w./-]*\/node_modules\//g, "/node_modules/")
      .replace(/\/tmp\/[\w./-]+/g, "/tmp/file");
  const starts = [...readFileSync(join(bin, "starts"), "utf8")].map((_, n) => ({
    at: statSync(join(bin, `${n}.status`)).mtime,
    ...Object.fromEntries(
      ["status", "stdout", "stderr", "usage"].map((part) => [part, scrubbed(join(bin, `${n}.${part}`))]),
    ),
  }));
  const file = new URL(`../../packages/programs/test/recordings/${name}.jsonl`, import.meta.url);
  writeFileSync(file, starts.map((start) => `${JSON.stringify(start)}\n`).join(""));
}

/** The opening events list the program's tools and skills at length. */
function withoutLists(line: string): string {
  return JSON.stringify(JSON.parse(line), (_, value) => (Array.isArray(value) ? [] : value));
}
