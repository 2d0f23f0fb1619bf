import { posix } from "node:path";
import type { ProjectConvention } from "@squad/formats";
import * as v from "valibot";
import type { Severity } from "./check/rule.ts";
import type { RuleName } from "./check/rules/index.ts";
import { parseDuration } from "./duration.ts";
import { HygieneError } from "./hygiene-error.ts";

/** A spec's level is the first that it reaches. */
export interface VolatilityLimits {
  /** High: this many changes (5). */
  highChanges: number;
  /** Also high: this many changes (3) with `highOpenTasks` open tasks (3). */
  highMixedChanges: number;
  highOpenTasks: number;
  /** Medium: this many changes (2) with an open task. */
  mediumChanges: number;
  /** Low: this many changes (1), or an open task. */
  lowChanges: number;
}

/** What a project can set in the `specs` section of its config. */
export interface SpecSettings {
  /** Folders or globs of folders, from the project root. Default: the usual ones that exist. */
  roots?: string[] | undefined;
  /** Globs of specs that are never removed. */
  protect?: string[] | undefined;
  /** Folder names. Of two copies, the one in the earlier folder is kept. Default: archive, active, reference. */
  keepOrder?: string[] | undefined;
  /** The folder that `tidy` moves reports to, and `archive` a file at the top of the project. Default: docs/archive. */
  archive?: string | undefined;
  /** Layouts of the project's own. */
  conventions?: ProjectConvention[] | undefined;
  /** The similarity from which two specs count as copies. Default: 0.85. */
  threshold?: number | undefined;
  /** `window` is how far back changes count. Default: 30d. */
  volatility?: (Partial<VolatilityLimits> & { window?: string | number }) | undefined;
  rules?: Partial<Record<RuleName, Severity | "off">> | undefined;
}

export interface Settings {
  roots: string[] | undefined;
  protect: string[];
  keepOrder: string[];
  archive: string;
  conventions: ProjectConvention[];
  threshold: number;
  volatility: VolatilityLimits & { window: number };
  /** Only those that the project sets. */
  rules: Partial<Record<RuleName, Severity | "off">>;
}

export const TextList = v.optional(v.array(v.string()), []);

const Limit = v.pipe(v.number(), v.minValue(0));

const Folder = v.pipe(
  v.string(),
  v.transform((folder) => posix.normalize(folder.replaceAll("\\", "/")).replace(/\/$/, "")),
  v.check(
    (folder) => !/^(\.?$|\.\.(\/|$)|\/|[a-z]:)|(^|\/)(\.git|node_modules)(\/|$)/i.test(folder),
    'Name a folder in the project, such as "docs/archive".',
  ),
);

const OwnConvention = v.object({
  name: v.string(),
  work: TextList,
  bundles: TextList,
  standing: TextList,
  reports: TextList,
  archive: v.optional(Folder),
});

const SettingsSchema = v.object({
  roots: v.optional(v.array(v.string())),
  protect: TextList,
  keepOrder: v.optional(v.array(v.string()), ["archive", "active", "reference"]),
  archive: v.optional(Folder, "docs/archive"),
  conventions: v.optional(v.array(OwnConvention), []),
  threshold: v.optional(v.number(), 0.85),
  volatility: v.optional(
    v.object({
      window: v.optional(v.union([v.string(), v.number()]), "30d"),
      highChanges: v.optional(Limit, 5),
      highMixedChanges: v.optional(Limit, 3),
      highOpenTasks: v.optional(Limit, 3),
      mediumChanges: v.optional(Limit, 2),
      lowChanges: v.optional(Limit, 1),
    }),
    {},
  ),
  rules: v.optional(v.record(v.string(), v.picklist(["error", "warning", "note", "off"])), {}),
});

export function resolveSettings(given: SpecSettings): Settings {
  const { roots, threshold, volatility, ...lists } = validate(SettingsSchema, given);
  return {
    ...lists,
    roots,
    threshold: checkThreshold(threshold),
    volatility: { ...volatility, window: parseDuration(volatility.window) },
  };
}

/** The rules are loaded only if the project names some. */
export async function checkRuleNames({ rules }: Settings): Promise<void> {
  if (Object.keys(rules).length === 0) return;
  const names = (await import("./check/rules/index.ts")).RULES.map(({ name }) => name);
  validate(v.object({ rules: v.record(v.picklist(names), v.unknown()) }), { rules });
}

export function checkThreshold(threshold: number): number {
  if (typeof threshold === "number" && threshold > 0 && threshold <= 1) return threshold;
  throw new HygieneError("bad-threshold", `The threshold ${threshold} must be above 0 and at most 1, such as 0.85.`);
}

/** Callers in plain JavaScript have no compiler to tell them. */
export function validate<Schema extends v.GenericSchema>(schema: Schema, input: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input);
  if (result.success) return result.output;
  const problems = result.issues.map((issue) => `Option ${v.getDotPath(issue) ?? "object"}: ${issue.message}`);
  throw new HygieneError("bad-option", problems.join("\n"));
}
