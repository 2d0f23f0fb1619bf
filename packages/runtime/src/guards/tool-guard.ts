import type {
  PermissionRequest,
  PermissionRequestResult,
  SessionConfigBase,
  ToolResultObject,
} from "@github/copilot-sdk";
import type { CompiledTeam } from "@squad/config";
import { countMasks, type Mask } from "@squad/decisions/internal";
import { messageOf } from "@squad/errors";
import { unmaskable } from "../sdk/faults.ts";
import { isShellTool } from "../sdk/tool-names.ts";
import type { Turn } from "../sdk/turn.ts";
import { type Fence, Refused } from "./fence.ts";
import { writesOf } from "./file-writes.ts";
import { judgeCommand } from "./shell-policy.ts";
import { maskRefusal, type TurnChanges } from "./turn-changes.ts";

type Denial = { permissionDecision: "deny"; permissionDecisionReason: string };

export interface GuardedTurn {
  changes: TurnChanges;
  turn: Turn;
}

interface GuardOptions {
  fence: Fence;
  mask: Mask;
  shell: CompiledTeam["permissions"]["shell"];
  /** Undefined when there is no one to ask. */
  confirm: ((command: string, signal: AbortSignal) => Promise<boolean>) | undefined;
  isServerTool(name: string): boolean;
  /** Undefined when no tool may run. */
  currentTurn(): GuardedTurn | undefined;
  warn(message: string): void;
}

/** A session's hooks and permissions. The SDK runs a tool whose hook throws, so each of them catches and refuses. */
export function guardTools(options: GuardOptions): Pick<SessionConfigBase, "hooks" | "onPermissionRequest"> {
  const { mask, warn } = options;

  function activeTurn(): GuardedTurn {
    const current = options.currentTurn();
    if (!current || current.turn.signal.aborted) throw new Refused("No tool can be used now. Answer in words.");
    return current;
  }

  function reasonOf(error: unknown): string {
    if (error instanceof Refused) return mask(error.message);
    const message = `A tool call was refused because it could not be checked: ${messageOf(error)}`;
    warn(message);
    return mask(message);
  }

  /** Gives what the model should be told besides the result. */
  async function afterTool(tool: string, args: unknown): Promise<string[]> {
    try {
      const changes = options.currentTurn()?.changes;
      await changes?.settle(writesOf(tool, args).map(({ path }) => path));
      const bypasses = (await changes?.findBypasses()) ?? [];
      for (const bypass of bypasses) warn(bypass);
      return bypasses;
    } catch (error) {
      if (!(error instanceof Refused)) warn(`A change could not be recorded: ${messageOf(error)}`);
      return [];
    }
  }

  return {
    hooks: {
      async onPreToolUse({ toolName, toolArgs }): Promise<Denial | undefined> {
        try {
          if (isShellTool(toolName) && Object(toolArgs).detach) {
            throw new Refused("No command may outlive your turn. Run it without detach.");
          }
          // A search's permission request gives its path normalised, and the search then follows it as written.
          for (const path of searchedPaths(toolName, toolArgs)) options.fence.checkRead(path);
          await activeTurn().changes.prepare(writesOf(toolName, toolArgs));
          activeTurn();
          // Not "allow", which would skip the permission handler.
          return undefined;
        } catch (error) {
          return { permissionDecision: "deny", permissionDecisionReason: reasonOf(error) };
        }
      },
      async onPostToolUse({ toolName, toolArgs, toolResult }): Promise<{ modifiedResult: ToolResultObject }> {
        const notes = await afterTool(toolName, toolArgs);
        return { modifiedResult: maskResult(toolResult, notes, mask) };
      },
      async onPostToolUseFailure({ toolName, toolArgs, error }): Promise<void> {
        await afterTool(toolName, toolArgs);
        const turn = options.currentTurn()?.turn;
        if (!turn || !options.isServerTool(toolName) || mask(error) === error) return;
        // The SDK lets no hook change a failure's text, so the turn ends here and its last step is taken back.
        turn.end(unmaskable(toolName, mask(error)));
        await turn.halted;
      },
    },
    async onPermissionRequest(request): Promise<PermissionRequestResult> {
      try {
        await permit(request, activeTurn(), options);
        return { kind: "approve-once" };
      } catch (error) {
        // Without feedback the turn would end in silence.
        return { kind: "reject", feedback: reasonOf(error) };
      }
    },
  };
}

function searchedPaths(tool: string, args: unknown): string[] {
  const { path, paths } = Object(args);
  return ["grep", "rg", "glob"].includes(tool) ? [path, paths].flat().filter((given) => typeof given === "string") : [];
}

async function permit(request: PermissionRequest, turn: GuardedTurn, options: GuardOptions): Promise<void> {
  switch (request.kind) {
    case "read":
      return options.fence.checkRead(request.path);
    case "write":
      if (turn.changes.wasPrepared(request.fileName)) return;
      throw new Refused(`The write to ${request.fileName} could not be checked.`);
    case "shell":
      await permitCommand(request.fullCommandText, turn, options);
      return turn.changes.watchLockedFiles();
    case "mcp":
      if (!request.readOnly && countMasks(JSON.stringify(request.args ?? "")) > 0) throw maskRefusal();
      return turn.changes.watchLockedFiles();
    default:
      throw new Refused(`Squad does not give agents ${request.kind} access.`);
  }
}

async function permitCommand(
  command: string,
  { turn: { signal } }: GuardedTurn,
  { shell, confirm }: GuardOptions,
): Promise<void> {
  if (countMasks(command) > 0) throw maskRefusal();
  const verdict = judgeCommand(command, shell);
  if (verdict === "allow") return;
  if (verdict === "deny") throw new Refused("permissions.shell forbids commands in this project.");
  if (!confirm) {
    const listed = Array.isArray(shell) && shell.length > 0 ? ` These need none: ${shell.join("; ")}.` : "";
    throw new Refused(
      `This command needs the user's consent, and there is no terminal to ask in. The user can pass --allow-shell or set permissions.shell.${listed}`,
    );
  }
  if (!(await confirm(command, signal)) || signal.aborted) throw new Refused("The user declined this command.");
}

function maskResult(result: ToolResultObject, notes: string[], mask: Mask): ToolResultObject {
  // These two are further copies of the text.
  const { sessionLog: _log, contents: _contents, ...rest } = result as ToolResultObject & { contents?: unknown };
  try {
    const text = mask([rest.textResultForLlm, ...notes].join("\n\n"));
    return { ...rest, textResultForLlm: text, error: rest.error && mask(rest.error) };
  } catch {
    return { resultType: "failure", textResultForLlm: "The result was withheld, because it could not be masked." };
  }
}
