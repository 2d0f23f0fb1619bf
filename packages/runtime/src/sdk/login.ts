import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { RuntimeError } from "@squad/decisions";

const TOKEN_VARIABLES = ["COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"];
const NO_LOGIN = `There is no model to talk to. Do one of these:
  With a GitHub Copilot plan: run \`gh auth login\`, or set COPILOT_GITHUB_TOKEN.
  With your own model: add a provider and a defaultModel to the config in .squad/. For a local Ollama:
    "defaultModel": "qwen3-coder", "provider": { "type": "openai", "baseUrl": "http://localhost:11434/v1" }`;
const CLASSIC_TOKEN = "A classic GitHub token (ghp_…) was found and passed over, since Copilot accepts none.";

/** Looked up here because the runtime, in its isolated mode, reads no keychain and reports a missing login only on the first turn. */
export async function findGitHubToken(env: NodeJS.ProcessEnv): Promise<string> {
  const given = TOKEN_VARIABLES.flatMap((name) => env[name]?.trim() || []);
  const token = given.find((each) => !isClassic(each)) ?? (await tokenOfGh(env));
  if (token && !isClassic(token)) return token;
  throw new RuntimeError("no-login", token || given.length > 0 ? `${NO_LOGIN}\n${CLASSIC_TOKEN}` : NO_LOGIN);
}

function isClassic(token: string): boolean {
  return token.startsWith("ghp_");
}

/** gh would give back a token from these variables, and not its own login. */
function tokenOfGh({ GH_TOKEN: _first, GITHUB_TOKEN: _second, ...env }: NodeJS.ProcessEnv): Promise<string> {
  return promisify(execFile)("gh", ["auth", "token"], { env, timeout: 5000 }).then(
    ({ stdout }) => stdout.trim(),
    () => "",
  );
}
