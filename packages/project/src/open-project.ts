import { realpathSync, statSync } from "node:fs";
import { findProjectRoot, type Layout, layoutOf } from "@squad/config";
import { type ConfigPart, configPart } from "./config/part.ts";
import { type Context, once, type ProjectOptions } from "./context.ts";
import { type DraftPart, draftPart } from "./draft/part.ts";
import { type FinishPart, finishPart } from "./finish/part.ts";
import { type ProgressPart, progressPart } from "./progress/part.ts";
import { ProjectError } from "./project-error.ts";
import { type RemotePart, remotePart } from "./remote/part.ts";
import { type ReportPart, reportPart } from "./report/part.ts";
import { type RunPart, runPart } from "./run/part.ts";
import { type RuntimePart, runtimePart } from "./runtime/part.ts";
import { type SpecPart, specPart } from "./spec/part.ts";
import { type StorePart, storePart } from "./store/part.ts";
import { type TeamPart, teamPart } from "./team/part.ts";
import { type TrashPart, trashPart } from "./trash/part.ts";

export interface Project
  extends ConfigPart,
    SpecPart,
    TrashPart,
    ProgressPart,
    TeamPart,
    StorePart,
    RunPart,
    RemotePart,
    DraftPart,
    FinishPart,
    ReportPart,
    RuntimePart {
  root: string;
  layout: Layout;
  close(): Promise<void>;
}

/** Finds the project that `folder` is in. Each part loads its code and opens its files on first use. */
export async function openProject(folder: string, options: ProjectOptions = {}): Promise<Project> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new ProjectError("no-such-folder", `${folder} is not a folder. Name a folder inside your project.`);
  }
  const layout = layoutOf(findProjectRoot(realpathSync(folder)));
  const closers: (() => Promise<void>)[] = [];
  const locate = once(
    async (): Promise<string> =>
      (await import("./shared-folder.ts")).locateSharedFolder(layout, await context.repository()),
  );
  const context: Context = {
    ...options,
    layout,
    repository: once(async () => (await import("@squad/git")).findRepository(layout.root)),
    sharedFolder: once(async () => {
      const shared = await locate();
      await (await import("./trash/place.ts")).warnIfInterrupted(context, shared);
      return shared;
    }),
    teamStore: once(async () => (await import("./team/team-store.ts")).openStore(context)),
    project: () => project,
    onClose: (close) => closers.push(close),
  };
  const project: Project = {
    root: layout.root,
    layout,
    ...configPart(context),
    ...specPart(context),
    ...trashPart(context, locate),
    ...progressPart(context),
    ...teamPart(context),
    ...storePart(context),
    ...runPart(context),
    ...remotePart(context),
    ...draftPart(context),
    ...finishPart(context),
    ...reportPart(context),
    ...runtimePart(context),
    async close(): Promise<void> {
      for (const close of closers.splice(0).reverse()) await close();
    },
  };
  return project;
}
