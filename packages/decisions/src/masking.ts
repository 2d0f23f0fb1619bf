import { createMasker } from "@squad/mask";

// Agents read these marks, and a file that gains one is refused: it would overwrite the real value.
const EMAIL_MASK = "[squad-masked:email]";
const SECRET_MASK = "[squad-masked:secret]";
const ANY_MASK = /\[squad-masked:(?:email|secret)\]/g;

export function countMasks(text: string): number {
  return text.match(ANY_MASK)?.length ?? 0;
}

interface MaskOptions {
  /** Values known to be secret, such as the provider's key. They are masked whatever `patterns` says. */
  secrets?: string[];
  /** Also mask whatever looks like a secret or an e-mail address. */
  patterns: boolean;
}

export type Mask = (text: string) => string;

export function createMask({ secrets = [], patterns }: MaskOptions): Mask {
  return createMasker({ secrets, patterns, mark: SECRET_MASK, emailMark: patterns ? EMAIL_MASK : undefined }).mask;
}
