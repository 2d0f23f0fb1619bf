import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fail, packageFolders, ROOT } from "./checkout.mjs";

/** What a library never loads, though one that it holds could. */
const NEVER_LOADED = { "@squad/hygiene": ["pg", "mysql2"] };

const PACKAGES = new Map(
  packageFolders().map((folder) => {
    const manifest = JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8"));
    return [manifest.name, { folder: join(ROOT, folder), manifest }];
  }),
);

/**
 * Lays each public package out as it is packed, and gives the folders. A library holds the others that it uses as
 * bundled dependencies, because the `@squad` scope in the registry is someone else's. They keep their names and
 * versions, so TypeScript takes two copies of one for the same types.
 */
export function stagePackages(staging) {
  const staged = [...PACKAGES.values()].filter(({ manifest }) => !manifest.private);
  return staged.map((own) => {
    const destination = join(staging, own.manifest.name.replace("/", "-").slice(1));
    const held = siblingsOf(own);
    // npm installs nothing for a bundled package, so its holder asks for all that it needs.
    for (const sibling of held) copyPackage(sibling, join(destination, "node_modules", sibling.manifest.name), {});
    copyPackage(own, destination, {
      dependencies: {
        ...Object.fromEntries(held.map(({ manifest }) => [manifest.name, manifest.version])),
        ...outsideDependencies([own, ...held], NEVER_LOADED[own.manifest.name]),
      },
      ...(held.length > 0 && { bundleDependencies: held.map(({ manifest }) => manifest.name) }),
    });
    for (const file of [join(ROOT, "LICENSE"), join(own.folder, "README.md")])
      if (existsSync(file)) cpSync(file, join(destination, basename(file)));
    return destination;
  });
}

function siblingsOf({ manifest }) {
  const direct = Object.keys(manifest.dependencies ?? {}).flatMap((name) => PACKAGES.get(name) ?? []);
  return [...new Set(direct.flatMap((sibling) => [sibling, ...siblingsOf(sibling)]))];
}

function outsideDependencies(packages, leftOut = []) {
  const ranges = {};
  for (const { manifest } of packages)
    for (const [name, range] of Object.entries(manifest.dependencies ?? {})) {
      if (PACKAGES.has(name) || leftOut.includes(name)) continue;
      ranges[name] ??= range;
      if (ranges[name] !== range) fail(`${name} is needed at both ${ranges[name]} and ${range}. Use one range.`);
    }
  return ranges;
}

function copyPackage({ folder, manifest }, destination, needs) {
  const { scripts, dependencies, devDependencies, ...kept } = manifest;
  // What a command exports is source, for the other command to bundle. Its tarball has only the built entry.
  if (kept.bin) kept.exports = { "./dist/index.js": "./dist/index.js", "./package.json": "./package.json" };
  cpSync(join(folder, "dist"), join(destination, "dist"), { recursive: true });
  writeFileSync(join(destination, "package.json"), `${JSON.stringify({ ...kept, ...needs }, null, 2)}\n`);
}
