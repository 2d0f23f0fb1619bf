import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { prose, tempProject } from "#testing";
import { specsOf } from "./support.ts";

const FILES = [
  "specs/a.md",
  "specs/active/b.md",
  "specs/active/my plan (é).md",
  "specs/reference/b.md",
  "specs/reference/deep/c.md",
  "specs/login/requirements.md",
  "specs/login/notes.md",
  "specs/001-x/spec.md",
  "specs/001-x/tasks.md",
  "specs/001-x/img/d.png",
  "docs/plans/e.md",
  "docs/plans/e-v2.md",
  "notes/FIX_COMPLETE.md",
  "README.md",
];
const BODIES = [
  "---\nstatus: completed\n---\n# T\n",
  "# T\n\n- [x] all\n",
  "# T\n\n- [x] some\n- [ ] more\n",
  "# Fix complete\n\nAll issues have been resolved and all tests pass.\n\n## Changes made\n",
  "# T\n",
];
const STYLES = [
  (path: string) => `[x](${encodeURI(path).replace(/[()]/g, (mark) => `\\${mark}`)})`,
  (path: string) => `[x](<${path}#top> "title")`,
  (path: string) => `<a href="${path}">x</a>`,
  (path: string, id: number) => `[r${id}]: <${path}>`,
];
const COMMANDS = {
  cleanup: (specs) => specs.cleanup(),
  archive: (specs) => specs.planArchive({ finished: true }),
  duplicates: (specs) => specs.planDuplicateFix(),
  tidy: (specs) => specs.planTidy({ olderThan: 0, include: ["abandoned"] }),
  "tidy --delete": (specs) => specs.planTidy({ olderThan: 0, include: ["abandoned"], delete: true }),
};

const link = fc.record({ to: fc.nat(), up: fc.nat(3), style: fc.nat(STYLES.length - 1), fromRoot: fc.boolean() });
const file = fc.record({ body: fc.nat(BODIES.length - 1), text: fc.nat(2), links: fc.array(link, { maxLength: 2 }) });
const world = fc.tuple(...FILES.map(() => fc.option(file, { freq: 3 })));

function filesOf(drawn) {
  const present = FILES.filter((_, index) => drawn[index]);
  const contentOf = (path: string): string => {
    const { body, text, links } = drawn[FILES.indexOf(path)];
    // Two files in three have no links, and so can be copies of each other.
    if (text > 0 && path !== "README.md") return `${BODIES[text === 1 ? 4 : body]}\n${prose(text, 60)}`;
    const written = links.map(({ to, up, style, fromRoot }, id) => {
      const file = present[to % present.length];
      const target = up > 1 && file.includes("/") ? posix.dirname(file) : file;
      const spelled = fromRoot ? `/${target}` : posix.relative(posix.dirname(`/${path}`), `/${target}`) || ".";
      return STYLES[style](spelled + (target === file ? "" : "/"), id);
    });
    return [BODIES[body], prose(FILES.indexOf(path) + 9, 60), ...written].join("\n\n");
  };
  // There is always a folder of specs.
  return { ...Object.fromEntries(present.map((path) => [path, contentOf(path)])), "specs/README.md": "# Index\n" };
}

test.each(Object.entries(COMMANDS))(
  "after %s, check finds no broken link, and undo restores all",
  async (_, planOf) => {
    let changed = 0;
    const property = fc.asyncProperty(world, async (drawn) => {
      const project = tempProject(filesOf(drawn));
      project.commit(200);
      const before = project.snapshot();
      const everywhere = await specsOf(project, { paths: ["."] });
      const broken = async () => (await everywhere.check()).findings.filter(({ rule }) => rule.startsWith("broken"));
      const specs = await specsOf(project);
      const { operation, failed } = await specs.apply(await planOf(specs));
      expect(failed).toEqual([]);
      // As in a clone, which has no empty folders.
      project.commit();
      project.git("clean", "-qfd");
      expect(await broken()).toEqual([]);
      if (!operation) return;
      changed++;
      await specs.undo();
      expect(project.snapshot()).toEqual(before);
    });
    await fc.assert(property, { seed: Number(process.env.SEED ?? 14), numRuns: Number(process.env.RUNS ?? 14) });
    expect(changed).toBeGreaterThan(1);
  },
);
