import { createReadStream } from "node:fs";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";

/** Gives a file's lines, many at a time. Once a line has more than `longest` characters, its start is the last thing given. */
export async function* readLines(file: string, longest: number): AsyncGenerator<string[]> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let rest = "";
  for await (const chunk of createReadStream(file, { highWaterMark: 1 << 20 })) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? "utf-8");
    // A CR at the very end may be half of a CRLF.
    const lines = (rest + decoder.decode(chunk, { stream: true })).split(/\r\n|\r(?!$)|\n/);
    rest = lines.pop() as string;
    yield lines;
    if (rest.length > longest + 1) break;
  }
  yield [rest + (decoder?.decode() ?? "")];
}
