import { disarmMarkers } from "@squad/run/internal";
import type { Subject } from "./subject.ts";

export const EXAMPLE_LIST = `# Tasks: Reminders

## Phase 1: Foundational

- [ ] T001 Add the reminders table in \`db/migrations/012-reminders.sql\`

## Phase 2: User Story 1 - Set a reminder

- [ ] T002 [P] [US1] Store reminders in \`src/reminders/store.ts\`, tested in \`test/store.test.ts\`
- [ ] T003 [P] [US1] Parse times such as "in 2 days" in \`src/reminders/when.ts\`
- [ ] T004 [US1] Add the form in \`src/reminders/form.tsx\` (depends on T002, T003)

## Phase 3: User Story 2 - See what is due

- [ ] T005 [US2] List due reminders in \`src/reminders/due.tsx\`

## Phase 4: Polish

- [ ] T006 Describe reminders in \`docs/reminders.md\`
`;

const RULES = `- Each task is done by an agent that sees only that task, the spec and the code. Say enough for that, in sub-bullets if need be.
- Each task is one box with an id. It is small enough for one sitting, and leaves the project's tests passing.
- Name, in backticks, every file that a task creates or changes, by its path from this folder. Tasks that share a file never run at once.
- Under one heading, tasks run in order, but neighbours marked [P] run side by side. Write "(depends on T002)" for any other need.
- Each heading is a group. User stories start after the foundation and run side by side, and polish waits for all of them.`;

/** `faults` are those of the agent's last try. */
export function draftPrompt(subject: Subject, folder: string, faults: readonly string[]): string {
  const parts = [
    "You are planning work for a team of coding agents. Read this project's code first. Write no code yourself.",
    assignmentOf(subject, folder),
    `## How a list is read\n\n${RULES}\n\nAn example:\n\n\`\`\`md\n${EXAMPLE_LIST}\`\`\``,
    `Only what you write in ${subject.path} is kept. Do not commit. If you cannot go on without an answer, end with a line that starts with "SQUAD-QUESTION:", and ask there.`,
    ...(faults.length > 0
      ? [
          `## Mend these faults\n\nYour draft is still in place. Reading it showed:\n\n${faults.map((fault) => `- ${fault}`).join("\n")}`,
        ]
      : []),
  ];
  return disarmMarkers(`${parts.join("\n\n")}\n`);
}

function assignmentOf(subject: Subject, folder: string): string {
  const { list } = subject;
  switch (subject.kind) {
    case "idea":
      return `## The idea\n\n${subject.idea}\n\n## What to write\n\nTwo files, in the folder ${folder}:\n\n- ${folder}/spec.md: a title, what users can do once it is built, what is left out, and how to tell that it works.\n- ${list}: the tasks that build it.`;
    case "spec":
      return `## What to write\n\nRead the spec in ${subject.spec}, and leave it as it is. Write the tasks that build it in ${list}, and name the spec's path at the top, after "Spec:".`;
    case "list":
      return `## What to write\n\nThe list ${list} may not say which files its tasks change, what they depend on, or how they are grouped. Add what it lacks, in place and in the list's own format. Keep every task with its id, its words and its tick.`;
  }
}
