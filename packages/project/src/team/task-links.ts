import { existsSync, lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { ConfigError } from "@squad/config";
import type { TaskLink } from "@squad/hygiene";
import { type Bead, movedError, RegistryError, readBeads, type TeamStore } from "@squad/registry";
import type { Context } from "../context.ts";
import { ProjectError } from "../project-error.ts";
import { beadsExportProblem, OutdatedBeadsError, REFRESH_BEADS } from "./beads-export.ts";
import { mainBeadsFile } from "./beads-file.ts";
import { findPlaces, hasStore, useStrandedStore } from "./team-store.ts";

export async function readTaskLinks(context: Context, store: () => Promise<TeamStore>): Promise<TaskLink[]> {
  const file = join(context.layout.root, ".beads", "issues.jsonl");
  const problem = beadsExportProblem(await mainBeadsFile(context)) ?? beadsExportProblem(file);
  const inFile = problem && !existsSync(file) ? [] : await readProjectBeads(file);
  const stored = await readStoredTasks(context, store);
  const links = new Map(inFile.filter(isLive).map((bead) => [bead.id, linkOf(bead)]));
  for (const bead of stored.filter(isLive)) {
    const [link, other] = [linkOf(bead), links.get(bead.id)];
    // This worktree's beads may name specs that the main worktree's do not.
    const differs = other && (other.spec !== link.spec || other.text !== link.text);
    links.set(bead.id, differs ? { ...link, text: [link.text, other.spec, other.text].join("\n") } : link);
  }
  if (problem) throw new OutdatedBeadsError(problem, [...links.values()]);
  return [...links.values()];
}

async function readStoredTasks(context: Context, open: () => Promise<TeamStore>): Promise<Bead[]> {
  try {
    const places = await findPlaces(context);
    if (!hasStore(places)) return [];
    const [{ createTeam }, store] = await Promise.all([import("@squad/team"), open()]);
    // The copy that a move left behind knows nothing of newer tasks.
    const moved = await store.read(async (reader) => reader.moved);
    if (moved) throw movedError(moved);
    const { root } = context.layout;
    const inUse = await createTeam({ store, root, beadsFile: await mainBeadsFile(context) }).tasks.beads();
    const stranded = await useStrandedStore(places, (local) => createTeam({ store: local, root }).tasks.beads());
    const known = new Set(inUse.map(({ id }) => id));
    return [...inUse, ...(stranded ?? []).filter(({ id }) => !known.has(id))];
  } catch (error) {
    if (!(error instanceof RegistryError || error instanceof ConfigError)) throw error;
    throw new ProjectError("tasks-unreadable", error.message, { cause: error });
  }
}

function isLive(bead: Bead): boolean {
  return bead.status !== "tombstone";
}

async function readProjectBeads(file: string): Promise<Bead[]> {
  if (!lstatSync(dirname(file), { throwIfNoEntry: false })) return [];
  try {
    return (await readBeads(file)).issues;
  } catch (error) {
    if (!(error instanceof RegistryError)) throw error;
    throw new ProjectError("tasks-unreadable", `${error.message} ${REFRESH_BEADS}`);
  }
}

function linkOf(bead: Bead): TaskLink {
  const comments = (bead.comments ?? []).map((comment) => comment.text);
  const prose = [bead.title, bead.description, bead.design, bead.acceptance_criteria, bead.notes, ...comments];
  const others = [bead.close_reason, bead.external_ref].filter((value) => typeof value === "string");
  return {
    task: bead.id,
    open: bead.status !== "closed",
    ...(bead.spec_id ? { spec: bead.spec_id } : {}),
    text: [...prose, ...others].filter(Boolean).join("\n"),
  };
}
