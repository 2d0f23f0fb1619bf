import { isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** The text without its BOM. Bytes that are not UTF-8 or UTF-16 become U+FFFD. */
export function decode(bytes: Buffer): string {
  return legacyHookDecode(bytes);
}

/** Valid UTF-8 of the same text, without a copy where it already is. */
export function asUtf8(bytes: Buffer): Buffer {
  return isUtf8(bytes) ? bytes : Buffer.from(decode(bytes));
}

export function isUtf16(bytes: Buffer): boolean {
  return getBOMEncoding(bytes)?.startsWith("utf-16") ?? false;
}

/** Whether `decode` keeps everything that the file says. Only then may it be rewritten. */
export function decodesWhole(bytes: Buffer): boolean {
  return isUtf8(bytes) || Buffer.from(encodeLike(bytes, decode(bytes))).equals(bytes);
}

/** `text` with the BOM and in the encoding of `original`. A string stands for its UTF-8. */
export function encodeLike(original: Buffer, text: string): string | Buffer {
  const encoding = getBOMEncoding(original);
  if (!encoding) return text;
  if (encoding === "utf-8") return `\ufeff${text}`;
  const bytes = Buffer.from(`\ufeff${text}`, "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

/** The bytes that identical specs share: no BOM, and `\n` line endings. Bytes that do not decode stay as they are. */
export function canonicalBytes(bytes: Buffer): Buffer {
  const plain = getBOMEncoding(bytes) && decodesWhole(bytes) ? Buffer.from(decode(bytes)) : bytes;
  return plain.includes(13) ? Buffer.from(plain.toString("latin1").replace(/\r\n?/g, "\n"), "latin1") : plain;
}
