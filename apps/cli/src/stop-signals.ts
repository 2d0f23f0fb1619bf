import { closeSync } from "node:fs";
import { isatty } from "node:tty";

const STOPS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const TERMINALS = [0, 1, 2].filter((descriptor) => isatty(descriptor));

/** Calls `stop`, in place of ending the process, at Ctrl-C, `kill` or a hang-up. Gives the function that undoes this. */
export function onStopSignal(stop: (signal: NodeJS.Signals) => void): () => void {
  for (const signal of STOPS) process.on(signal, stop);
  process.off("exit", closeLostTerminals).on("exit", closeLostTerminals);
  return () => {
    for (const signal of STOPS) process.off(signal, stop);
  };
}

/** Node resets its terminal as it exits, and aborts if that has gone. It passes over a descriptor that is closed. */
function closeLostTerminals(): void {
  for (const descriptor of TERMINALS) if (!isatty(descriptor)) closeSync(descriptor);
}
