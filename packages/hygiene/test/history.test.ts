import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { prose, spec, tempProject } from "#testing";
import { createMemorySpecStore } from "../src/index.ts";
import { specsOf } from "./support.ts";

async function ages(project, store = createMemorySpecStore()) {
  const { buckets } = await (await specsOf(project, { store })).stale();
  return Object.fromEntries(Object.values(buckets).flatMap((rows) => rows.map(({ path, ageDays }) => [path, ageDays])));
}

test("a pure move is no edit, even from outside the folders of specs", async () => {
  const project = tempProject({ "specs/a.md": spec(1), "notes/b.md": spec(2), "specs/c.md": spec(3) });
  project.commit(100);
  for (const [from, to] of Object.entries({ "specs/a": "specs/a2", "notes/b": "specs/b", "specs/c": "specs/c2" })) {
    project.git("mv", `${from}.md`, `${to}.md`);
  }
  project.write("specs/c2.md", spec(3) + prose(4, 5));
  project.commit(5);
  project.git("mv", "specs/a2.md", "specs/a3.md");
  project.commit(2);
  expect(await ages(project)).toEqual({ "specs/a3.md": 100, "specs/b.md": 100, "specs/c2.md": 5 });
});

test("each commit is read once, and a merged branch gives what a first reading gives", async () => {
  const project = tempProject({ "specs/a.md": spec(1), "specs/b.md": spec(2) });
  project.commit(50);
  project.git("switch", "-qc", "side");
  project.write("specs/b.md", spec(3));
  project.commit(40);
  project.git("switch", "-q", "main");
  project.write("specs/a.md", spec(4));
  project.commit(30);
  const store = createMemorySpecStore();
  const stored: number[] = [];
  const counting = {
    ...store,
    writeCache(kind, put, drop) {
      if (kind.startsWith("commits")) stored.push(put.size);
      return store.writeCache(kind, put, drop);
    },
  };
  await ages(project, counting);
  project.git("merge", "-q", "--no-edit", "side");
  for (const _ of [1, 2]) expect(await ages(project, counting)).toEqual({ "specs/a.md": 30, "specs/b.md": 40 });
  expect(stored).toEqual([2, 2]);
});

test("a clone that lacks the content of an old file still has its history", async () => {
  const project = tempProject({ "specs/a.md": spec(1), "big.txt": prose(1, 500) });
  project.commit(50);
  const blob = project.git("rev-parse", "HEAD:big.txt").trim();
  project.remove("big.txt");
  project.write("other.txt", prose(1, 501));
  project.commit(40);
  rmSync(project.path(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`));
  expect(await ages(project)).toEqual({ "specs/a.md": 50 });
});
