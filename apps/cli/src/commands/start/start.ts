import { openProject, type Project } from "@squad/project";
import type { LiveTeam } from "@squad/runtime";
import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import { describeFailure } from "../../errors.ts";
import { type Block, caution, command, quiet, strong } from "../../output/blocks.ts";
import { onStopSignal } from "../../stop-signals.ts";
import { Chat } from "./chat.ts";
import type { Front } from "./front.ts";
import { pipedFront } from "./piped-front.ts";

const QUIET_CLOSING_MS = 2000;

interface StartFlags {
  prompt?: string;
  agent?: string;
  resume?: boolean;
  allowShell?: boolean;
}

export const start: Handler<StartFlags> = async (invocation) => {
  const { json } = invocation;
  const inTerminal = !json && process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== "dumb";
  const front = inTerminal ? new (await import("./terminal-front.ts")).TerminalFront() : await pipedFront(json);
  // A warning that is printed past a terminal's live lines would break them up.
  const onWarning = (message: string): void =>
    inTerminal ? front.print(`warning: ${message}`.split("\n").map(caution)) : invocation.warn(message);
  try {
    const project = await openProject(invocation.cwd, { onWarning });
    await work(project, invocation.options, front).finally(() => project.close());
  } catch (error) {
    if (!json) throw error;
    // On one line, as every event is, and in the shape of every command's errors too.
    const { exitCode, ...failure } = describeFailure(error);
    const event = { type: "error", at: new Date().toISOString(), agent: null, ...failure, error: failure };
    process.stdout.write(`${JSON.stringify(event)}\n`);
    process.exitCode = exitCode;
  } finally {
    front.close();
  }
  return undefined;
};

async function work(project: Project, { prompt, ...options }: StartFlags, front: Front): Promise<void> {
  const team = await project.start({
    ...options,
    confirm: front.confirm,
    onEvent: (event) => front.show(event),
    onWork: async (done) => (await import("./work-view.ts")).showWork(front, done),
    run: async (targets, how) => (await import("./work-view.ts")).runInChat(front, project, targets, how),
  });
  const chat = new Chat(project, team, front);
  const stopListening = onStopSignal((signal) => chat.onSignal(signal));
  const chatting = prompt === undefined && front.interactive;
  try {
    const opening = [...(chatting ? await greeting(project) : []), ...(await progressNote(project))];
    if (opening.length > 0) front.print(opening);
    await (prompt === undefined ? chat.converse() : chat.askOnce(prompt));
    if (chat.failed && !chatting) process.exitCode = 1;
    if (chatting) front.print([[quiet("Closing. To go on later: "), command("squad start --resume")]]);
  } finally {
    await closeTeam(project, team, front, chat.hurry.signal);
    stopListening();
  }
}

async function closeTeam(project: Project, team: LiveTeam, front: Front, hurry: AbortSignal): Promise<void> {
  const { persistMemory } = (await project.config()).sessions;
  const explain = setTimeout(() => {
    if (persistMemory && front.interactive && !hurry.aborted)
      front.print([quiet("Agents are noting what they learned. Ctrl-C skips that.")]);
  }, QUIET_CLOSING_MS);
  await team.close({ signal: hurry }).finally(() => clearTimeout(explain));
}

async function greeting(project: Project): Promise<Block[]> {
  const { name, agents } = await project.config();
  return [
    [strong(name), ` is ready: ${agents.map((agent) => agent.name).join(", ") || "no agents yet"}`],
    quiet("Type a request, @name to choose the agent, or /help."),
  ];
}

async function progressNote(project: Project): Promise<Block[]> {
  const files = await project.progressFiles().catch(() => []);
  if (files.length === 0) return [];
  const left = `${count(files.length, "progress file")} from other sessions may hold unfinished work: ${files[0]?.path}${files.length > 1 ? ", …" : ""}`;
  return [caution(left), ["To look: ", command("squad progress list")]];
}
