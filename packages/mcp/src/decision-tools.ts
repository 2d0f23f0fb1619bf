import * as v from "valibot";
import { page } from "./bounds.ts";
import { line, PAGING, READS, type Tool, text, tool, writes } from "./tool.ts";

const FILE = ".squad/decisions/active.md";
// Every agent of the team is given the active decisions.
const LONGEST_BODY = 10_000;

const listDecisions = tool({
  name: "list_decisions",
  title: "List decisions",
  description:
    "List the decisions that the team works by, last recorded first. Read them before you choose a library, a " +
    `convention or a design. Their whole text is in ${FILE}.`,
  annotations: READS,
  input: { containing: v.optional(line("Only those with this text in the title or body, in any case.")), ...PAGING },
  async run({ containing = "", ...paging }, { project }) {
    const decisions = (await project.decisions()).list();
    const matching = decisions.filter(({ title, body }) => fold(`${title}\n${body}`).includes(fold(containing)));
    return page("decisions", matching.reverse(), paging);
  },
});

const recordDecision = tool({
  name: "record_decision",
  title: "Record a decision",
  description:
    `Add a decision that other agents must follow to ${FILE}. It is for lasting choices, not progress notes. ` +
    "The same title and body are recorded only once: `added` is false the second time.",
  annotations: writes({ idempotent: true }),
  input: {
    agent: line("Your name on the team, as the author."),
    title: line("What was decided, in one line."),
    body: v.optional(text("Why, and what follows from it, as Markdown.", LONGEST_BODY), ""),
  },
  async run({ agent, ...decision }, { project }) {
    return { file: FILE, ...(await (await project.decisions()).add({ ...decision, author: agent })) };
  },
});

export const DECISION_TOOLS: Tool[] = [listDecisions, recordDecision];

function fold(text: string): string {
  return text.toLowerCase().normalize("NFC");
}
