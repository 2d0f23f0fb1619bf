/**
 * - `live`: under way, in review, or waiting in a backlog
 * - `reference`: documentation, a record, an index, a template, a tool's state or a fixture
 * - `done`: shipped, superseded or cancelled
 * - `report`: a one-off write-up
 * - `abandoned`: never finished, and left behind while the project went on
 * - `archived`: already put away
 * - `unknown`: the evidence is thin, or disagrees
 */
export type Verdict = "live" | "reference" | "done" | "report" | "abandoned" | "archived" | "unknown";

/** One reason for a verdict. */
export interface VerdictEvidence {
  /** The kind of evidence, such as "status" or "planned-files". More kinds may come. */
  signal: string;
  /** A sentence that a person can check. */
  detail: string;
}

export interface Assessment {
  verdict: Verdict;
  /** The strongest reason comes first. */
  evidence: VerdictEvidence[];
}

/** What a file or bundle says of itself. */
export interface OwnAssessment {
  verdict: Verdict;
  /** It is a record, an index or a template, which is never done with, whatever its boxes say. */
  standing: boolean;
  /** Its status, its boxes or its tool says that no work is left. A record can be finished too. */
  finished: boolean;
  /** It is finished or put away, so there is nothing to plan. */
  closed: boolean;
  /** It says that work goes on or waits, even if other signs disagree. */
  underWay: boolean;
  /** Only a few chores are open, such as opening the pull request. */
  nearlyDone: boolean;
  /** Its task boxes. A bundle's are in its task list: the boxes of a checklist beside it are not its work. */
  open: number;
  ticked: number;
}
