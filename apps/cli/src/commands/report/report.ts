import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { projectPath } from "@squad/paths";
import type { ProjectReport, ReportOptions } from "@squad/project";
import { reportDocument } from "@squad/web/report";
import { count, squadCommand } from "@squad/words";
import type { Handler } from "../../action.ts";
import { command, strong } from "../../output/blocks.ts";
import { fileInTheWay, writePage } from "./destination.ts";
import { openInBrowser } from "./open-in-browser.ts";

interface Options extends Omit<ReportOptions, "paths"> {
  html: string;
  open?: boolean;
  force?: boolean;
}

export const report: Handler<Options> = async ({ args, options, cwd, warn, ...invocation }) => {
  const { html: typed, open = false, force = false, olderThan, session } = options;
  const project = await invocation.project();
  const destination = { file: resolve(cwd, typed), typed, force };
  // Refuses before the work is done. Writing looks once more.
  fileInTheWay(project, destination);
  const shown = await project.report({ paths: args.map((path) => resolve(cwd, path)), olderThan, session });
  const operation = await writePage(project, destination, reportDocument(shown));
  const file = realpathSync(destination.file);
  const problem = open ? await openInBrowser(pathToFileURL(file).href) : null;
  if (problem) warn(`The page was not opened: ${problem}.`);
  const opened = open && !problem;
  return {
    data: {
      file: projectPath(project.root, file) ?? file,
      specs: shown.specs?.rows.length ?? 0,
      team: shown.team !== null,
      opened,
      operation,
    },
    view: () => [
      [strong(`Wrote ${typed}: `), `${contentsOf(shown).join(", ")}.`],
      ...(operation ? [["To bring back the file that was there: ", command(squadCommand("undo", operation))]] : []),
      [opened ? "Opened " : "To see it, open ", command(pathToFileURL(file).href)],
    ],
  };
};

function contentsOf({ specs, team }: ProjectReport): string[] {
  return [
    ...(specs
      ? [
          count(specs.rows.length, "spec"),
          count(specs.copies.length, "group of copies", "groups of copies"),
          count(specs.findings.length, "finding"),
        ]
      : []),
    ...(team ? [count(team.total, "task"), count(team.agents.length, "agent")] : []),
  ];
}
