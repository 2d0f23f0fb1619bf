import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";

const root = new URL("../", import.meta.url);
const sources = readdirSync(new URL("packages", root), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .flatMap(({ name }) => {
    const folder = `packages/${name}/src`;
    return readdirSync(new URL(folder, root), { recursive: true }).map((path) => `${folder}/${path}`);
  })
  .filter((path) => path.endsWith(".ts"));
const hash = createHash("sha256");
for (const path of [...sources.sort(), "pnpm-lock.yaml"]) hash.update(readFileSync(new URL(path, root)));

/** A bundler's `define`: a hash of the libraries' code, so that an answer that other code stored is never given. */
export const embedSourceId = { SOURCE_ID: JSON.stringify(hash.digest("hex").slice(0, 16)) };
