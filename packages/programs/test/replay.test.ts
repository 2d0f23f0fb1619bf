import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { PROGRAMS } from "../src/catalogue.ts";
import { OutputReader } from "../src/output-reader.ts";
import { Transcript } from "../src/transcript.ts";
import { story } from "./story.ts";
import { NAMES, tempFolder, withScript, work } from "./support.ts";

const PLAYER = `echo >> "$here/starts"; n=$(($(wc -l < "$here/starts") - 1))
for arg; do case $arg in --usage-output-file=*) cp "$here/$n.usage" "\${arg#*=}";; esac; done
cat "$here/$n.stdout"; cat "$here/$n.stderr" >&2; exit "$(cat "$here/$n.status")"`;

function recording(name: string) {
  const text = readFileSync(new URL(`recordings/${name}.jsonl`, import.meta.url), "utf8");
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

test.each(NAMES)("%s, as it was recorded", async (program) => {
  const starts = recording(program);
  const folder = tempFolder();
  const { bin, environment } = withScript(program, PLAYER);
  for (const [n, start] of starts.entries())
    for (const part of ["stdout", "stderr", "status", "usage"])
      writeFileSync(join(bin, `${n}.${part}`), start[part].replaceAll("/project", folder));
  vi.stubEnv("TZ", "UTC");
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(starts[0].at) });
  await story(program, (session) => work({ program }, { folder, environment, session }));
});

function read(name: string, pieces: string[]) {
  let log = "";
  const transcript = new Transcript({
    folder: "/project",
    onOutput: (text) => (log += text),
    onActivity: ({ text }) => expect(text).toMatch(/^\P{Cc}{0,200}$/u),
    onSession: () => {},
    mask: (text) => text,
  });
  const reader = new OutputReader(PROGRAMS[name], transcript, true);
  for (const piece of pieces) reader.write(piece);
  reader.endLine();
  transcript.endMessage();
  return { log, answer: transcript.answer, usage: transcript.usage ?? transcript.totals.tokens };
}

test.each(NAMES)("%s reads the same however its output is cut up, and with CRLF", (name) => {
  const { stdout } = recording(name)[0];
  const whole = read(name, [stdout]);
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 500 }), fc.constantFrom("\n", "\r\n", "\n\n"), (size, end) => {
      expect(read(name, stdout.replaceAll("\n", end).match(new RegExp(`[^]{1,${size}}`, "g")))).toEqual(whole);
    }),
    { seed: 1, numRuns: 20 },
  );
});

/** The event with the value at one of its places replaced. */
function damage(event: object, place: number, value: unknown): string {
  const places: [object, string][] = [];
  const visit = (holder) => {
    for (const key of holder && typeof holder === "object" ? Object.keys(holder) : []) {
      places.push([holder, key]);
      visit(holder[key]);
    }
  };
  visit(event);
  const [holder, key] = places[place % places.length];
  holder[key] = value;
  return JSON.stringify(event);
}

test.each(NAMES)("no damaged event of %s throws, reaches the terminal raw or spoils the usage", (name) => {
  const lines = recording(name).flatMap(({ stdout }) => stdout.split("\n").filter(Boolean));
  const value = fc.oneof(fc.jsonValue(), fc.constantFrom(undefined, -1, 1e308, "\u001b]0;x\u0007\r", "x".repeat(5000)));
  const line = fc.oneof(
    {
      weight: 8,
      arbitrary: fc
        .tuple(fc.constantFrom(...lines), fc.nat(), value)
        .map(([text, place, other]) => damage(JSON.parse(text), place, other)),
    },
    {
      weight: 1,
      arbitrary: fc.tuple(fc.constantFrom(...lines), fc.nat(300)).map(([text, length]) => text.slice(0, length)),
    },
    { weight: 1, arbitrary: fc.string({ unit: "binary" }) },
  );
  fc.assert(
    fc.property(fc.array(line, { minLength: 10, maxLength: 20 }), (damaged) => {
      const { log, usage } = read(name, [damaged.join("\n")]);
      expect(log).not.toMatch(/(?![\n\t])\p{Cc}/u);
      for (const amount of Object.values(usage ?? {}))
        expect(amount === null || (amount >= 0 && amount < Infinity)).toBe(true);
    }),
    { seed: 2, numRuns: 200 },
  );
});
