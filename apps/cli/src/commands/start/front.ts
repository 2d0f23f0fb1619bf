import type { ConfirmCommand, TeamEvent } from "@squad/runtime";
import type { Block } from "../../output/blocks.ts";

/** How `squad start` meets its user: a terminal, plain text or JSON lines. */
export interface Front {
  show(event: TeamEvent): void;
  print(blocks: Block[]): void;
  /** Says what a long job is doing, where lines can be redrawn. */
  showStatus?(text: string | null): void;
  clearScreen?(): void;
  /** What the user enters, until the input ends or `close` is called. */
  input(): AsyncIterable<string>;
  /** `take` gets first what a person enters, at once. What it does not take waits in `input`. */
  intercept?(take: (text: string) => boolean): void;
  confirm?: ConfirmCommand;
  /** A person is typing, so Ctrl-C stops only the turn. */
  interactive: boolean;
  /** Ends `input`. */
  endInput(): void;
  close(): void;
}
