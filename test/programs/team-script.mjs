import { posix } from "node:path";

export const SAMPLE_TASKS = `# Tasks

- [ ] T1 [P] Write the greeting in \`src/greeting.txt\` (question)
- [ ] T2 [P] Write the farewell in \`src/farewell.txt\` (hang)
- [ ] T3 [P] Write the menu in \`src/menu.txt\` (limit)
- [ ] T4 [P] Write the prices in \`src/prices.txt\` (review)
`;

/**
 * A script for a whole run. A worker writes its task's files, a reviewer approves, and a drafter writes `SAMPLE_TASKS`.
 * A word in brackets in a task's title makes one thing go wrong, once:
 *
 *     (question)  the worker asks        (limit)   its allowance is spent for `limitSeconds`
 *     (hang)      its model goes silent  (review)  the reviewer asks for changes
 */
export function teamScript({ limitSeconds = 20 } = {}) {
  const happened = new Set();
  let writes = 0;
  return ({ prompt, results }) => {
    const [, isReview, task, title] = [...prompt.matchAll(/^# (?:Task|(Review) of task) (\S+): (.*)$/gm)].at(-1) ?? [];
    const once = (word) => title.includes(`(${word})`) && !happened.has(task + word) && happened.add(task + word);
    const writing = (files, answer) => {
      const folders = Object.keys(files).map((path) => `'${posix.dirname(path)}'`);
      const steps = Object.entries(files).map(([write, text]) => ({ write, text }));
      return [{ shell: `mkdir -p ${folders.join(" ")}` }, ...steps][results.length] ?? { say: answer };
    };
    if (!task) {
      const folder = /([^\s`"']+)\/tasks\.md/.exec(prompt)?.[1] ?? "specs/draft";
      const spec = "# A shop's signs\n\nThe shop greets, says farewell, and shows its menu and prices.\n";
      return writing({ [`${folder}/spec.md`]: spec, [`${folder}/tasks.md`]: SAMPLE_TASKS }, "Drafted four tasks.");
    }
    if (isReview) return { say: once("review") ? "SQUAD-CHANGES: Give the prices in euros." : "SQUAD-APPROVE" };
    if (once("hang")) return { hang: true };
    if (once("question")) return { say: "I cannot tell from the spec.\nSQUAD-QUESTION: In which language?" };
    if (once("limit")) return { fail: "limit", seconds: limitSeconds };
    const files = [...title.matchAll(/`([^`]+)`/g)].map(([, path]) => path);
    const text = `${task}, version ${++writes}\n`;
    return writing(Object.fromEntries(files.map((path) => [path, text])), `Wrote ${files.join(", ")}.`);
  };
}
