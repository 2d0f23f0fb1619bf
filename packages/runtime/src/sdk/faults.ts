import type { Provider } from "@squad/config";
import { SquadError } from "@squad/errors";
import type { FaultCode } from "../events.ts";

/** Why a turn ended without an answer. */
export class TurnFault extends SquadError<FaultCode> {}

export const stopped = (): TurnFault => new TurnFault("stopped", "The turn was stopped.");

export const runtimeLost = (): TurnFault =>
  new TurnFault(
    "runtime-lost",
    "The agent runtime died or stopped answering. Files written so far are kept. Ask again in the chat, or with squad start --resume, to go on in a new one.",
  );

export const stepLimit = (steps: number): TurnFault =>
  new TurnFault(
    "step-limit",
    `The turn was stopped after ${steps} model calls, since it may be in a loop. Split the task, or raise coordinator.maxSteps.`,
  );

export const silence = (milliseconds: number, lastFailure?: string): TurnFault =>
  new TurnFault(
    "timeout",
    `The model sent nothing for ${milliseconds / 1000} s${lastFailure ? ` after a call failed with ${lastFailure}` : ""}. Check that its server is up, or raise coordinator.responseTimeout for a slow one.`,
  );

export const unmaskable = (tool: string, maskedError: string): TurnFault =>
  new TurnFault(
    "unmasked-error",
    `The turn was stopped to keep an address or secret in an error of ${tool} from the model: ${briefly(maskedError)}. Mend the cause and ask again.`,
  );

interface ModelFailure {
  errorType?: string | undefined;
  statusCode?: number | undefined;
  message: string;
}

export interface Endpoint {
  provider: Provider | null;
  model: string | null;
}

/** The runtime's own advice names variables that Squad does not read, so each kind of failure is worded again. */
export function modelFault({ errorType, statusCode, message }: ModelFailure, { provider, model }: Endpoint): TurnFault {
  const server = provider ? `The provider at ${new URL(provider.baseUrl).origin}` : "GitHub Copilot";
  const status = statusCode ? ` (HTTP ${statusCode})` : "";
  if (errorType === "authentication" || errorType === "authorization" || statusCode === 401 || statusCode === 403) {
    const fix = provider
      ? `Check provider.${provider.bearerToken ? "bearerToken" : "apiKey"} in the config, and that it may use this model.`
      : "Check that the account has a Copilot plan, and run `gh auth login` or renew the token.";
    return new TurnFault("authentication", `${server} refused the ${provider ? "key" : "login"}${status}. ${fix}`);
  }
  if (errorType === "rate_limit" || errorType === "quota" || statusCode === 429) {
    const fix = "Wait and try again, lower coordinator.maxParallel, or check the account's quota.";
    return new TurnFault("rate-limit", `${server} is limiting requests${status}. ${fix}`);
  }
  const said = briefly(message);
  if (statusCode === 404) {
    const fix = model ? `Check the model's name, "${model}"` : "Set defaultModel in the config";
    return new TurnFault(
      "provider",
      `${server} has no such model or path${status}. ${fix}${provider ? ", and check provider.baseUrl" : ""}.`,
    );
  }
  if (statusCode && statusCode >= 500) {
    return new TurnFault(
      "provider",
      `${server} failed${status}: ${said}. Try again later, or look at its status page or log.`,
    );
  }
  if (statusCode && statusCode >= 400) {
    return new TurnFault(
      "provider",
      `${server} rejected the request${status}: ${said}. ${rejectionFix(said, provider)}`,
    );
  }
  const fix = provider ? "Check that it is running, and check provider.baseUrl and the network." : "Check the network.";
  return new TurnFault("provider", `${server} gave no complete reply: ${said}. ${fix}`);
}

function rejectionFix(said: string, provider: Provider | null): string {
  if (!provider) return "Check that the model can call tools, and that your Copilot plan includes it.";
  const nameTheModel = 'provider.modelId to the model behind the name, such as "gpt-5"';
  if (/temperature|top_p|_penalty|reasoning_effort|unsupported (parameter|value)/i.test(said))
    return `The runtime chooses such parameters by the model's name. Set ${nameTheModel}.`;
  if (/context|too long|too many tokens/i.test(said))
    return "Set provider.maxPromptTokens below the model's context size.";
  return `Check that the model can call tools. For a deployment or another name of your own, set ${nameTheModel}.`;
}

export function briefly(message: string): string {
  const lines = message.split("\n").filter((line) => !line.includes("COPILOT_"));
  return lines.join(" ").replace(/\s+/g, " ").trim().slice(0, 300).replace(/\.$/, "");
}
