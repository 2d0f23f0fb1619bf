// The second thread's whole program. The build bundles it into a string, so that it needs no file of its own.
import { parentPort, workerData } from "node:worker_threads";
import { decode, readOutline } from "@squad/formats/internal";

parentPort?.on("message", ({ bytes, lengths }: { bytes: ArrayBuffer; lengths: number[] }) => {
  let end = 0;
  const outlines = lengths.map((length) => {
    end += length;
    return JSON.stringify(readOutline(decode(Buffer.from(bytes, end - length, length)), workerData));
  });
  parentPort?.postMessage(outlines);
});
