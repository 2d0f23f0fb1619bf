import { isProgramName, TRUST_STEPS } from "@squad/programs/internal";
import type { HookPlan } from "@squad/scaffold";
import type { Change } from "@squad/undo";
import type { Handler, Invocation, Outcome } from "../../action.ts";
import { carryOut, type Presentation } from "../../carry-out.ts";
import type { ApplyOptions } from "../../options.ts";
import { type Block, caution, good } from "../../output/blocks.ts";

type Options = ApplyOptions & { host?: string[] };

export const install: Handler<Options> = async (invocation) => {
  const plan = await (await invocation.project()).planHookInstall(invocation.options.host);
  const hosts = plan.hosts.join(", ");
  return present(invocation, plan, `The hook is already installed for ${hosts}. There is nothing to do.`, [
    good(`Installed the hook for ${hosts}. It runs from the next session, once you have trusted it:`),
    ...plan.hosts.map(
      (host) => `  ${isProgramName(host) ? TRUST_STEPS[host].hook : "In Cursor, trust this workspace."}`,
    ),
    "Commit these files: teammates then need only Node.",
  ]);
};

export const uninstall: Handler<Options> = async (invocation) => {
  const { host } = invocation.options;
  const plan = await (await invocation.project()).planHookUninstall(host);
  const idle = `The hook is not installed${host ? ` for ${host.join(", ")}` : ""}. There is nothing to do.`;
  return present(invocation, plan, idle, [good("Uninstalled the hook. No progress file was touched.")]);
};

function present(invocation: Invocation<Options>, plan: HookPlan, idle: string, done: Block[]): Promise<Outcome> {
  const { hosts, kept } = plan;
  const changes = plan.items.flatMap((item) => item.changes).map((each) => ({ action: verb(each), path: each.path }));
  const presentation: Presentation = {
    data: { hosts, changes, kept },
    shown: [
      changes.length > 0 ? { rows: changes.map(({ action, path }) => [action, path]) } : idle,
      ...kept.map(({ path, reason }) => caution(`${path} stays as it is: ${reason}.`)),
    ],
    done: () => done,
  };
  return carryOut(invocation, plan, presentation, { pruneEmptyFolders: true });
}

function verb({ kind, expect }: Change): "create" | "update" | "remove" {
  if (kind === "remove") return "remove";
  return expect === null ? "create" : "update";
}
