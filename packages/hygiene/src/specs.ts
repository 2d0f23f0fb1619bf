import type { UndoResult } from "@squad/undo";
import type { ArchivePlan } from "./archive/plan-archive.ts";
import type { Finding } from "./check/check.ts";
import type { CleanupOptions, CleanupPlan } from "./cleanup/plan-cleanup.ts";
import type { SpecRow } from "./describe.ts";
import type { DuplicateFixOptions, DuplicateFixPlan, DuplicateFixPreview } from "./fix/plan-fix.ts";
import type { Staleness } from "./history/staleness.ts";
import type { SpecVolatility } from "./history/volatility.ts";
import type { LinkFixPlan } from "./links/plan-link-fix.ts";
import type { TaskLink } from "./references/linked-tasks.ts";
import type { ScanResult } from "./scan/scan.ts";
import type { SearchHit } from "./search.ts";
import type { SpecDetails } from "./show.ts";
import type { Duplicates } from "./similarity/find-copies.ts";
import type { Resemblance } from "./similarity/resembling.ts";
import type { SpecSummary } from "./summary.ts";
import type { AssessedSpec } from "./tidy/assess-project.ts";
import type { AssessOptions, TidyOptions, TidyPlan } from "./tidy/tidy-plan.ts";

export interface WithLinks {
  /** The tasks that may be linked to specs. Default: none. */
  links?: TaskLink[] | "none" | undefined;
}

/** A project's specs. Every call first brings the registry up to date, and only `apply` and `undo` change a user's file. */
export interface Specs {
  /** Also purges the rows of specs that are gone, unless `keepMissing`. */
  scan(options?: { keepMissing?: boolean | undefined }): Promise<ScanResult>;
  list(options?: WithLinks & { includeMissing?: boolean | undefined }): Promise<{ specs: SpecRow[] }>;
  /** With `links: "unknown"` it does not say what a cleanup would do. */
  summary(options?: { links?: TaskLink[] | "none" | "unknown" | undefined }): Promise<SpecSummary>;
  /** `path` is absolute, or from the project root. */
  show(path: string, options?: WithLinks): Promise<SpecDetails>;
  stale(): Promise<Staleness>;
  /** `since` is a duration such as "30d", or milliseconds. */
  volatility(options?: WithLinks & { since?: string | number | undefined }): Promise<{ specs: SpecVolatility[] }>;
  duplicates(options?: { threshold?: number | undefined }): Promise<Duplicates>;
  /** `since` is a git ref: only findings that involve a file changed since then are given. */
  check(options?: { since?: string | undefined }): Promise<{ findings: Finding[] }>;
  /** The specs that best fit a topic, best first. Default limit: 10. */
  search(query: string, options?: { limit?: number | undefined }): Promise<{ specs: SearchHit[] }>;
  /** The specs that a text would be a copy of. */
  resembling(
    text: string,
    options?: { threshold?: number | undefined },
  ): Promise<{ threshold: number; specs: Resemblance[] }>;
  /** A verdict, with its evidence, on every Markdown file and bundle of the project that git does not ignore. */
  assess(options?: AssessOptions): Promise<{ specs: AssessedSpec[] }>;
  /** Archives what is done and what is a report, and removes spare copies and orphaned progress files. */
  planTidy(options?: TidyOptions): Promise<TidyPlan>;
  /** Mends each broken link that has one sure target. `since` is as for `check`. */
  planLinkFix(options?: { since?: string | undefined }): Promise<LinkFixPlan>;
  planDuplicateFix(options?: DuplicateFixOptions): Promise<DuplicateFixPlan>;
  /** @internal What that plan would remove and skip. It cannot be applied. */
  previewDuplicateFix(): Promise<DuplicateFixPreview>;
  planCleanup(options: CleanupOptions): Promise<CleanupPlan>;
  /** Archives the specs and folders at `paths`; with `finished`, only the finished ones there, or anywhere. */
  planArchive(options: { paths?: string[] | undefined; finished?: boolean | undefined }): Promise<ArchivePlan>;
  /**
   * Carries a plan out as one operation that can be undone, and gives the plan back with what was done. A row taken
   * out of `remove` or `move`, or out of a link fix's `mend`, is left alone. With `expect`, a plan with any other id is refused.
   */
  apply<P extends CleanupPlan | DuplicateFixPlan | ArchivePlan | TidyPlan | LinkFixPlan>(
    plan: P,
    options?: { expect?: string | undefined },
  ): Promise<P>;
  /** Reverses an operation, by default the latest that is not yet undone. Newer work is never overwritten. */
  undo(operation?: string): Promise<UndoResult>;
  /** After an undo through `@squad/undo`, puts back the history of the specs that came back. Give it the `specs` of the undo's payload. */
  restore(payload: unknown): Promise<void>;
  close(): Promise<void>;
}
