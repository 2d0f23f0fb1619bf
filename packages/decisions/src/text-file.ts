import { isUtf8 } from "node:buffer";
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Undefined if there is no such file. */
export function readBytes(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

export function isMissing(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "");
}

/** The text with `\n` line ends, however it was saved. */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes).replace(/\r\n?/g, "\n");
}

/** Whether decoding lost characters, as it does for a file in a legacy code page. */
export function isMisread(bytes: Uint8Array, text: string): boolean {
  return text.includes("\ufffd") && !isUtf8(bytes);
}

export function readText(path: string): string | undefined {
  const bytes = readBytes(path);
  return bytes && decode(bytes);
}

/** Encodes text with the encoding, byte order mark and line ends of `model`. */
export function encodeLike(model: Buffer, text: string): Buffer {
  const mark = byteOrderMark(model);
  return Buffer.concat([mark, encodeTail(model, text)]);
}

/** What to add to the end of `existing` so that `text` follows it after a blank line. */
export function paragraphAfter(existing: Buffer, text: string): Buffer {
  const before = decode(existing);
  const gap = before === "" || before.endsWith("\n\n") ? "" : before.endsWith("\n") ? "\n" : "\n\n";
  return encodeTail(existing, gap + text);
}

/** Adds to a file without rewriting it, so that no crash can harm what it holds. */
export function appendParagraph(path: string, text: string, heading = ""): void {
  mkdirSync(dirname(path), { recursive: true });
  const existing = readBytes(path);
  appendFileSync(path, existing?.length ? paragraphAfter(existing, text) : heading + text);
}

function encodeTail(model: Buffer, text: string): Buffer {
  const lines = /^[^\n]*\r\n/.test(legacyHookDecode(model)) ? text.replaceAll("\n", "\r\n") : text;
  const mark = byteOrderMark(model);
  if (mark.length !== 2) return Buffer.from(lines);
  const littleEndian = Buffer.from(lines, "utf16le");
  return mark[0] === 0xff ? littleEndian : littleEndian.swap16();
}

function byteOrderMark(bytes: Buffer): Buffer {
  return Buffer.from(/^(efbbbf|fffe|feff)/.exec(bytes.toString("hex", 0, 3))?.[0] ?? "", "hex");
}
