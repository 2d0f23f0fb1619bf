import fc from "fast-check";
import { expect, test } from "vitest";
import { tempProject } from "#testing";
import { createMemorySpecStore } from "../src/index.ts";
import { openWorkspace } from "../src/open-workspace.ts";
import { findReferences } from "../src/references/find-references.ts";
import { Survey } from "../src/survey.ts";

const TARGETS = ["specs/login.md", "specs/old/login.md", "specs/my plan.md"];
const PATHS = [
  ...["login.md", "./login.md", "old/login.md", "/specs/login.md", "specs/login.md", "gone/specs/login.md", "LOGIN.md"],
  ...["login", "login.html", "old", "my%20plan.md", "other.md", "../specs/old/login.md", "login.md/other.md"],
];
const SHAPES = ["[a](@)", "[a](@#b)", '[a](@ "t")', "[a](<@>)", "[@](login.md)", "[![a](@)](other.md)", "[r]: @"];
const piece = fc
  .tuple(fc.constantFrom(...SHAPES, "[a](@)", "`[a](@)`", "@"), fc.constantFrom(...PATHS))
  .map(([shape, path]) => shape.replace("@", path));

test("stored outlines give the references that reading every file gives, whatever the line endings", async () => {
  const texts = fc.sample(fc.array(piece, { minLength: 1, maxLength: 3 }), { seed: 14, numRuns: 300 });
  const project = tempProject({
    ...Object.fromEntries(TARGETS.map((path) => [path, `# ${path.length}\n`])),
    ...Object.fromEntries(
      texts.flatMap((pieces, index) =>
        ["\n", "\r\n"].map((newline, twin) => [
          `specs/s${index}-${(index + twin) % 2}.md`,
          ["# Spec", ...pieces].join(newline.repeat(8)),
        ]),
      ),
    ),
  });
  const referencesWith = async (outlines: boolean) => {
    const workspace = await openWorkspace({ root: project.root, store: createMemorySpecStore() });
    return findReferences(await Survey.take(workspace, { git: true, outlines }), TARGETS);
  };
  const read = await referencesWith(false);
  expect(new Set(read.map(({ kind }) => kind))).toEqual(new Set(["link", "mention", "folder"]));
  expect(await referencesWith(true)).toEqual(read);
});
