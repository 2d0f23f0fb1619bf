import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  // Unlike `start`, this needs no shell to read the address.
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};
const [OPENER = "xdg-open", ...ARGUMENTS] = OPENERS[process.platform] ?? [];
// An opener that works may last as long as the browser. One that fails does so at once.
const PATIENCE_MS = 2000;

/** Gives the reason if the desktop could not open the address. */
export async function openInBrowser(url: string): Promise<string | null> {
  const opener = spawn(OPENER, [...ARGUMENTS, url], { detached: true, stdio: "ignore" });
  opener.unref();
  const waiting = new AbortController();
  const ended = once(opener, "exit").then(
    ([status]) => (status === 0 ? null : `${OPENER} found no browser`),
    () => `${OPENER} could not be started`,
  );
  const problem = await Promise.race([ended, setTimeout(PATIENCE_MS, null, { signal: waiting.signal })]);
  waiting.abort();
  return problem;
}
