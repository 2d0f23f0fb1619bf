// The second thread's whole program. The build bundles it into a string, so that it needs no file of its own.
import { parentPort, workerData } from "node:worker_threads";
import { decode, readOutline } from "@squad/formats/internal";

parentPort?.on("message", (texts: Uint8Array[]) => {
  const outlines = texts.map(({ buffer, byteOffset, length }) =>
    readOutline(decode(Buffer.from(buffer, byteOffset, length)), workerData),
  );
  parentPort?.postMessage(outlines.map((outline) => JSON.stringify(outline)));
});
