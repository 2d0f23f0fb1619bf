import { spawnSync } from "node:child_process";
import { emitKeypressEvents, type Key } from "node:readline";
import { isLive, type LiveRegion } from "./live.ts";

export const MARK_PASTES = { on: "\x1b[?2004h", off: "\x1b[?2004l" };

/** Reads single keys from `open` to `close`. What is pasted is no key. */
export class Keyboard {
  #isOpen = false;
  #isPasting = false;

  /** A key is named by its character, or like `up`, `return` and `ctrl-c`. */
  constructor(
    private readonly region: LiveRegion,
    private readonly onKey: (key: string) => void,
  ) {}

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** It stays closed unless the terminal is this process's alone. */
  open(): void {
    const { stdin, stdout } = process;
    if (this.#isOpen || !stdin.isTTY || !isLive(stdout) || !isInForeground()) return;
    this.#isOpen = true;
    emitKeypressEvents(stdin);
    // Stays after `close`: a terminal that has gone fails to be reset, too.
    stdin.off("error", this.close).on("error", this.close);
    stdin.on("keypress", this.#press).setRawMode(true).resume();
    stdout.write(MARK_PASTES.on);
    process.on("exit", this.close);
  }

  readonly close = (): void => {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    process.off("exit", this.close);
    process.stdin.off("keypress", this.#press).setRawMode(false).pause();
    process.stdout.write(MARK_PASTES.off);
  };

  /** In raw mode the terminal does not stop the job by itself. */
  #suspend(): void {
    if (process.platform === "win32") return;
    this.region.above(() => {
      this.close();
      // Returns after `fg` or `bg`.
      process.kill(0, "SIGTSTP");
      this.open();
    });
  }

  readonly #press = (text: string | undefined, { name = "", ctrl, meta }: Key): void => {
    if (name === "paste-start" || name === "paste-end") this.#isPasting = name === "paste-start";
    else if (this.#isPasting) return;
    else if (ctrl && name === "z") this.#suspend();
    else if (ctrl) this.onKey(`ctrl-${name}`);
    else if (!meta || name === "escape") this.onKey(text && text > " " ? text : name);
  };
}

/** A Node process in the background of the same terminal resets it as it exits. This takes the keyboard back. */
export function renewRawMode(): void {
  if (process.stdin.isRaw) process.stdin.setRawMode(false).setRawMode(true);
}

/** The system stops a background job that takes the keyboard, as one started with `&` or under `timeout`. */
function isInForeground(): boolean {
  const { status, stdout } = spawnSync("ps", ["-o", "stat=", "-p", String(process.pid)], { encoding: "utf8" });
  return status !== 0 || stdout.includes("+");
}
