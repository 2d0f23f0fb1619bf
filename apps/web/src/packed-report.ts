import type { ProjectReport } from "@squad/project";

type Specs = NonNullable<ProjectReport["specs"]>;
type Judged = Specs["verdicts"][number];
type Row = Specs["rows"][number];

interface PackedSpecs extends Omit<Specs, "rows" | "verdicts"> {
  /** Each row's values, in the order of `columns`. */
  rows: unknown[][];
  columns: string[];
  /** A path, its verdict, and its evidence by places in `evidence`. */
  verdicts: [string, Judged["verdict"], number[]][];
  evidence: Judged["evidence"];
}

/** A report as its page holds it. Saying each key and each sentence once makes the page less than half as large. */
export interface PackedReport extends Omit<ProjectReport, "specs"> {
  specs: PackedSpecs | null;
}

export function packReport(report: ProjectReport): PackedReport {
  return { ...report, specs: report.specs && packSpecs(report.specs) };
}

export function unpackReport(report: PackedReport): ProjectReport {
  return { ...report, specs: report.specs && unpackSpecs(report.specs) };
}

function packSpecs(specs: Specs): PackedSpecs {
  const columns = Object.keys(specs.rows[0] ?? {}) as (keyof Row)[];
  const evidence: Judged["evidence"] = [];
  const places = new Map<string, number>();
  const placeOf = (reason: Judged["evidence"][number]): number => {
    const known = places.get(reason.detail);
    if (known !== undefined && evidence[known]?.signal === reason.signal) return known;
    places.set(reason.detail, evidence.length);
    return evidence.push(reason) - 1;
  };
  return {
    ...specs,
    rows: specs.rows.map((row) => columns.map((column) => row[column])),
    columns,
    verdicts: specs.verdicts.map((judged) => [judged.path, judged.verdict, judged.evidence.map(placeOf)]),
    evidence,
  };
}

function unpackSpecs({ rows, columns, verdicts, evidence, ...rest }: PackedSpecs): Specs {
  return {
    ...rest,
    rows: rows.map((values) => Object.fromEntries(columns.map((column, at) => [column, values[at]])) as unknown as Row),
    verdicts: verdicts.map(([path, verdict, places]) => ({
      path,
      verdict,
      evidence: places.flatMap((place) => evidence[place] ?? []),
    })),
  };
}
