import { join } from "node:path";
import type { Tool, ToolResultObject } from "@github/copilot-sdk";
import type { CompiledAgent } from "@squad/config";
import type { NewDecision, Recorded } from "@squad/decisions";
import type { Mask } from "@squad/decisions/internal";
import { messageOf } from "@squad/errors";
import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import type { Fence } from "../guards/fence.ts";
import type { Lockouts } from "../guards/lockouts.ts";
import { LONGEST_NOTE, type Memory } from "./memory.ts";

/** One of Squad's own tools, before it is given to a session. */
export interface TeamTool {
  name: string;
  description: string;
  input: v.GenericSchema;
  run(args: unknown): string | Promise<string>;
}

export const words = (description: string, most = 100_000): v.GenericSchema<string> =>
  v.pipe(v.string(), v.regex(/\S/, "It must not be empty."), v.maxLength(most), v.description(description));

export function tool<Args>(
  name: string,
  description: string,
  input: v.GenericSchema<Args>,
  run: (args: Args) => string | Promise<string>,
): TeamTool {
  return {
    name,
    description,
    input,
    run(args): string | Promise<string> {
      // The SDK does not check arguments against the schema.
      const parsed = v.safeParse(input, args);
      if (!parsed.success) throw new Error(`The arguments are not valid.\n${v.summarize(parsed.issues)}`);
      return run(parsed.output);
    },
  };
}

export function asSdkTool({ name, description, input, run }: TeamTool, mask: Mask): Tool {
  const { $schema: _, ...parameters } = toJsonSchema(input, { ignoreActions: ["regex"] });
  return {
    name,
    description,
    parameters,
    skipPermission: true,
    overridesBuiltInTool: name === "skill",
    defer: "never",
    async handler(args): Promise<string | ToolResultObject> {
      try {
        return await run(args);
      } catch (error) {
        // A thrown error would reach the model with no reason.
        const reason = mask(messageOf(error));
        return { resultType: "failure", textResultForLlm: reason, error: reason };
      }
    },
  };
}

export function delegateTool(agents: string[], run: (agent: string, task: string) => Promise<string>): TeamTool {
  return tool(
    "delegate",
    "Has an agent do a task, and returns its answer. Several calls in one reply run in parallel.",
    v.object({
      agent: words(`One of: ${agents.join(", ")}`),
      task: words("The whole task, with all that it needs to know"),
    }),
    ({ agent, task }) => run(agent, task),
  );
}

export function decisionTool(author: string, record: (decision: NewDecision) => Promise<Recorded>): TeamTool {
  return tool(
    "record_decision",
    "Records a decision that the whole team must follow from now on.",
    v.object({ title: words("What was decided, in one line", 300), body: words("The details and the reason") }),
    async ({ title, body }) =>
      (await record({ title, body, author })).added ? "Recorded." : "It was recorded already.",
  );
}

export function rememberTool(memory: Memory): TeamTool {
  return tool(
    "remember",
    "Adds a note to your own memory, which you are given in later sessions.",
    v.object({ text: words("One lasting fact or lesson", LONGEST_NOTE) }),
    async ({ text }) => {
      await memory.add(text);
      return "Remembered.";
    },
  );
}

interface Reviewer {
  name: string;
  agents: string[];
  fence: Fence;
  lockouts: Lockouts | undefined;
  mask: Mask;
}

export function reviewTool({ name: reviewer, agents, fence, lockouts, mask }: Reviewer): TeamTool {
  return tool(
    "review",
    "Gives your verdict on another agent's work. After a rejection, its author cannot change those files.",
    v.object({
      files: v.pipe(v.array(words("A file or folder")), v.minLength(1)),
      verdict: v.picklist(["approve", "reject"]),
      reason: words("Why", LONGEST_NOTE),
      author: v.optional(v.pipe(v.picklist(agents), v.description("Needed only for files written through the shell"))),
    }),
    async ({ files, verdict, reason, author }) => {
      const paths = files.map((file) => fence.locate(file).path);
      if (verdict === "approve" || !lockouts) return `Noted: ${verdict}. Give the reason in your answer too.`;
      const locked = await lockouts.reject({ paths, reviewer, reason: mask(reason), author });
      if (locked.length === 0)
        return "Rejected. No agent is known to have written these files, so no one is locked out. If one did, name the author.";
      return `Rejected. Another agent must revise them. Locked out: ${locked.map(({ author, path }) => `${author} of ${path}`).join(", ")}.`;
    },
  );
}

/** In place of the SDK's own, which reads from disk, skips a skill with no front matter and cannot be limited by agent. */
export function skillTool({ skills }: CompiledAgent, root: string): TeamTool {
  return tool(
    "skill",
    "Loads the instructions of one of your skills.",
    v.object({ skill: v.picklist(skills.map(({ name }) => name)) }),
    ({ skill }) =>
      skills
        .filter(({ name }) => name === skill)
        .map(({ text, folder }) => `${text}\n\n(This skill's files are in ${join(root, folder)}.)`)
        .join(""),
  );
}
