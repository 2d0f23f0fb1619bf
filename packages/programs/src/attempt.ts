import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "@squad/errors";
import { createMasker } from "@squad/mask";
import { describeExit, type Exit, supervise } from "@squad/processes";
import type { Assignment, WorkResult, WorkUsage } from "@squad/run";
import { PROGRAMS, type ProgramName } from "./catalogue.ts";
import { OutputReader } from "./output-reader.ts";
import type { Launch } from "./program.ts";
import { readSession, type Session, writeSession } from "./session.ts";
import { Transcript } from "./transcript.ts";
import { countAttempt, tokens, total } from "./usage.ts";

const LONGEST_REASON = 600;

export interface Setting extends Pick<Launch, "model" | "args" | "commands"> {
  name: ProgramName;
  /** The program's file. */
  path: string;
  /** The usage reported so far, by session. Tasks that share a session each hold it as it was when they last ran. */
  reported: Map<string, WorkUsage>;
}

/** Has a program do an assignment, in the assignment's session if that still works. */
export async function attempt(setting: Setting, assignment: Assignment): Promise<WorkResult> {
  const session = readSession(setting.name, assignment.session);
  const { result, began } = await start(setting, assignment, session);
  if (!session || began || result.ok || result.limit || assignment.signal.aborted) return result;
  // It may be deleted, on another machine, damaged or too long. The prompt holds all that a new one needs.
  assignment.onOutput("# The earlier session cannot go on, so a new one starts.\n");
  return (await start(setting, assignment, undefined)).result;
}

async function start(
  setting: Setting,
  assignment: Assignment,
  earlier: Session | undefined,
): Promise<{ result: WorkResult; began: boolean }> {
  const program = PROGRAMS[setting.name];
  const { folder, prompt, signal, environment = process.env } = assignment;
  let id = earlier?.id;
  let counted = earlier ? (setting.reported.get(earlier.id) ?? earlier.counted) : tokens(0, 0);
  const nameSession = (): void => void (id && assignment.onSession?.(writeSession(setting.name, { id, counted })));
  const masker = createMasker({ environment });
  const transcript = new Transcript({
    folder,
    onOutput: (text): void => assignment.onOutput(text),
    onActivity: (activity): void => assignment.onActivity?.(activity),
    mask: (text): string => masker.mask(text),
    onSession(named): void {
      id = named;
      nameSession();
    },
  });
  // Until its first tool call, a warning that it prints would otherwise be shown as what it is doing.
  assignment.onActivity?.({ kind: "message", text: `Waiting for ${program.title}` });
  const stdout = new OutputReader(program, transcript, true);
  const stderr = new OutputReader(program, transcript, false);
  const scratch = mkdtempSync(join(tmpdir(), "squad-program-"));
  let exit: Exit;
  try {
    const args = program.commandLine({ ...setting, session: id, environment, scratch }, transcript);
    exit = await supervise(setting.path, args, {
      cwd: folder,
      env: environment,
      input: prompt,
      signal,
      onStdout: (text) => stdout.write(text),
      onStderr: (text) => stderr.write(text),
    });
    stdout.endLine();
    stderr.endLine();
    transcript.endMessage();
    program.afterExit?.({ status: exit.status, scratch }, transcript);
  } catch (error) {
    return { result: { ok: false, message: `${program.title} could not be run: ${messageOf(error)}` }, began: false };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }

  const own = transcript.usage ?? (transcript.replies.size > 0 ? total(transcript.replies.values()) : undefined);
  const { usage, counted: now } = countAttempt(own, transcript.totals, counted);
  counted = now;
  if (id) setting.reported.set(id, counted);
  nameSession();
  const { began, limit, failure } = transcript;
  const details = { answer: transcript.answer ?? stdout.text.join("\n"), usage };
  if (exit.status === 0 && failure === undefined && !signal.aborted) return { result: { ok: true, ...details }, began };

  const waiting = transcript.waitingFor && `it was waiting for the model (${transcript.waitingFor})`;
  const cause = failure ?? waiting ?? (signal.aborted ? "" : causeIn([...stdout.text, ...stderr.text]));
  const ending = limit
    ? "is at its usage limit"
    : signal.aborted
      ? "was stopped"
      : failure
        ? "says"
        : describeExit(exit);
  const message = `${program.title} ${ending}${cause ? `: ${transcript.oneLine(cause, LONGEST_REASON)}` : "."}`;
  return { result: { ok: false, message, ...(limit && { limit }), ...details }, began };
}

/** Programs end with advice or a stack, so the cause is the line that names an error, if there is one. */
function causeIn(lines: string[]): string {
  const telling = lines.filter((line) => !/^\s+at |^warning\b/i.test(line));
  return telling.findLast((line) => /^\W*(\w*error|fatal)\b/i.test(line)) ?? telling.slice(0, 3).join(" ");
}
