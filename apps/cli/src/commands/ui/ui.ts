import { servePage } from "@squad/web/server";
import type { Handler } from "../../action.ts";
import { quiet } from "../../output/blocks.ts";
import { print } from "../../output/print.ts";
import { onStopSignal } from "../../stop-signals.ts";
import { openInBrowser } from "../report/open-in-browser.ts";

export const ui: Handler<{ port?: number; open?: boolean }> = async ({ options, json, cwd, warn }) => {
  const { url, port, close } = await servePage(cwd, { port: options.port, onWarning: warn });
  const stopped = new Promise<void>((resolve) => {
    // A second signal ends the process at once.
    const stopListening = onStopSignal(() => {
      stopListening();
      resolve();
    });
  });
  const advice = quiet("Whoever has this address can steer the project. Ctrl-C stops the page, and no run.");
  // Written as it is, because a line that is wrapped to the terminal's width could not be clicked.
  if (!json) process.stdout.write(`${url}\n`);
  await print({ data: { url, port }, view: () => [advice] }, json);
  const problem = options.open ? await openInBrowser(url) : null;
  if (problem) warn(`The page was not opened: ${problem}.`);
  await stopped;
  await close();
  return undefined;
};
