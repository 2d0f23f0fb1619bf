import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const KEY = "not-a-real-key";

/** Points all four programs at a scripted model, from a new home folder. Gives the whole environment to run them in. */
export function pointAt(url, home) {
  assertOffline();
  const put = (file, text) => {
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), text);
  };
  put(
    ".codex/config.toml",
    `model = "scripted"
model_provider = "loopback"
check_for_update_on_startup = false

[model_providers.loopback]
name = "loopback"
base_url = "${url}/v1"
env_key = "LOOPBACK_KEY"

[features]
plugins = false
apps = false

[analytics]
enabled = false

[sandbox_workspace_write]
exclude_slash_tmp = true
exclude_tmpdir_env_var = true
`,
  );
  put(
    ".gemini/settings.json",
    JSON.stringify({
      model: { name: "gemini-2.5-pro" },
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
    }),
  );
  put(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
  return {
    PATH: process.env.PATH,
    HOME: home,
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    // Copilot CLI unpacks 235 MB here on its first run.
    XDG_CACHE_HOME: join(tmpdir(), "squad-programs-cache"),
    ANTHROPIC_BASE_URL: url,
    // As a login rather than a key, so that it reports a limit as it does on a subscription.
    CLAUDE_CODE_OAUTH_TOKEN: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    LOOPBACK_KEY: KEY,
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: KEY,
    COPILOT_MODEL: "scripted",
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: KEY,
  };
}

function assertOffline() {
  const interfaces = readFileSync("/proc/net/dev", "utf8").match(/^\s*[^\s:|]+(?=:)/gm);
  if (interfaces.some((name) => name.trim() !== "lo"))
    throw new Error("The programs may run only where there is no network but loopback. Use: npm run test:programs");
}
