// The entry of the script that `squad hook install` writes. It is no part of the library.
import { fs } from "./builtins.ts";
import { sessionStart } from "./session-start.ts";

/** A host that has stopped listening is no reason to fail. */
function print(descriptor: 1 | 2, text: string): void {
  try {
    fs.writeFileSync(descriptor, text);
  } catch {}
}

const output = await sessionStart({
  host: /--host[= ](\S+)/.exec(process.argv.slice(2).join(" "))?.[1],
  input: process.stdin,
  env: process.env,
  onWarning: (message) => print(2, `${message}\n`),
});
print(1, output);
// All is written, and the session need not wait for Node to tidy up.
process.exit(0);
