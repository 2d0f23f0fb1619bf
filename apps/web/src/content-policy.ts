import { createHash } from "node:crypto";

/** Allows one script and one style sheet, by their hashes, and no way to turn text into markup. */
export function contentPolicy(script: string, style: string, ...more: string[]): string {
  return [
    "default-src 'none'",
    `script-src '${hashOf(script)}'`,
    `style-src '${hashOf(style)}'`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    ...more,
  ].join("; ");
}

export function hashOf(content: string | Uint8Array): string {
  return `sha256-${createHash("sha256").update(content).digest("base64")}`;
}
