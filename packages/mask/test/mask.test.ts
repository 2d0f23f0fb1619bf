import { createMasker } from "@squad/mask";
import fc from "fast-check";
import { expect, test } from "vitest";

const { mask, stream: newStream } = createMasker({
  secrets: ["Bearer known-value", "ollama"],
  mark: "[squad-masked:secret]",
  emailMark: "[squad-masked:email]",
});
const shown = (text: string) =>
  mask(text).replaceAll("[squad-masked:email]", "E").replaceAll("[squad-masked:secret]", "S");
const FILLER = "a1B2".repeat(9);
const pem = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;

const MASKED = [
  ["Mail <jane.doe+x@example.co.uk>, please.", "Mail <E>, please."],
  ["josé@correo.example and 'o@b.io'", "E and 'E'"],
  [`token ghp_${FILLER} and sk-ant-api03-${FILLER}.`, "token S and S."],
  [`AKIA${"A2".repeat(8)}`, "S"],
  [`eyJ${FILLER}.eyJ${FILLER}.${FILLER}`, "S"],
  [`before\n${pem("BEGIN")}\n${FILLER}\n${pem("END")}\nafter`, "before\nS\nafter"],
  [`${pem("BEGIN")}\n${FILLER}\ncut short.`, "S\ncut short."],
  ['{ "apiKey": "correct-horse" }', '{ "apiKey": "S" }'],
  ["DB_PASSWORD=hunter2\r\nPORT=5432", "DB_PASSWORD=S\r\nPORT=5432"],
  ["aws_secret_access_key = wJalr/K7MDENG+bPx", "aws_secret_access_key = S"],
  ["postgres://app:pa55word@db.example.com/main", "postgres://app:S@db.example.com/main"],
  ["mysql://app:p@ss@db/main", "mysql://app:S@db/main"],
  [`Authorization: Bearer ${FILLER}`, "Authorization: Bearer S"],
  ["it is known-value, says ollama", "it is S, says ollama"],
];

test.each(MASKED)("masks %j, and only once", (text, expected) => {
  expect(shown(text)).toBe(expected);
  expect(mask(mask(text))).toBe(mask(text));
});

test.each([
  "git@github.com:owner/repo.git react@18.3.1 @scope/name logo@2x.png",
  "const token = await readToken2(file);\npassword: string;",
  'apiKey: "${OPENAI_API_KEY}", TOKEN=$TOKEN, max_tokens: 100000000',
  "task-management-for-the-whole-team sk-a-long-class-name-in-some-css",
  `A key starts with ${pem("BEGIN")}, and the text goes on.`,
  "/home/ada@corp.example/project",
  "commit 4be1f09a4be1f09a4be1f09a4be1f09a4be1f09a",
])("leaves %j", (text) => {
  expect(mask(text)).toBe(text);
});

test("does not stall on a long run of near misses", () => {
  for (const unit of ["a", "a@", "a.", "@a.", "sk-", "eyJ", "token=", 'token="', "://a:", "Bearer ", "-----BEGIN "]) {
    expect(mask(unit.repeat(300_000 / unit.length)).length).toBeGreaterThan(0);
  }
});

test("a stream is masked as the whole text is, wherever it is cut", () => {
  const parts = fc.array(fc.constantFrom(...MASKED.map(([text]) => text), "plain words", "\n"), { maxLength: 5 });
  const property = fc.property(parts, fc.integer({ min: 1, max: 30 }), (chosen, size) => {
    const text = chosen.join(" ");
    const stream = newStream();
    const pieces = text.match(new RegExp(`[\\s\\S]{1,${size}}`, "g")) ?? [];
    expect(pieces.map((piece) => stream.push(piece)).join("") + stream.end()).toBe(mask(text));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a variable's value is masked if its name says that it is a secret, unless it is a path or a plain word", () => {
  const environment = {
    DEPLOY_TOKEN: "correct-horse",
    SECRET_KEY_BASE: "battery-staple",
    SIGNING_KEY: "first-line-of-it\nsecond-line-of-it",
    SSH_KEY_FILE: "/keys/deploy.pem",
    KEYBOARD_LAYOUT: "international",
    GIT_AUTHOR_NAME: "Somebody-Else",
    PWD: "somewhere-else",
  };
  const lines = Object.values(environment).flatMap((value) => value.split("\n"));
  expect(lines.map(createMasker({ environment }).mask)).toEqual([...Array(4).fill("[secret]"), ...lines.slice(4)]);
});

test("a stream holds no endless line", () => {
  const stream = newStream();
  expect(Array.from({ length: 10 }, () => stream.push("x".repeat(100_000))).join("").length).toBeGreaterThan(700_000);
});
