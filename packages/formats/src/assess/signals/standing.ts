import type { Layout } from "../../conventions/convention.ts";
import { conventionOfRecord, ownArchiveCommand } from "../../conventions/known.ts";
import { isReadme, isTemplate } from "../../conventions/names.ts";
import { type Clue, patternPath, STRONG, type Subject } from "../signal.ts";

/** What is there to be used, and is no piece of work that could be finished. */
export function standing(subject: Subject, layout: Layout): Clue | null {
  const detail = reasonToStand(subject, layout);
  return detail ? { signal: "standing", says: "reference", weight: STRONG, detail } : null;
}

function reasonToStand(subject: Subject, { conventions }: Layout): string | null {
  const path = patternPath(subject);
  if (subject.specs.some(({ outline }) => outline.keep)) return "Its front matter says keep: true.";
  if (isReadme(path)) return "It is a README.";
  if (isTemplate(path)) return "It is a template.";
  // Such a bundle is a record only in that its own tool must be the one to move it.
  if (subject.isBundle && ownArchiveCommand(path)) return null;
  const convention = conventionOfRecord(conventions, path);
  if (convention) return `It is a standing file (${convention.name}).`;
  const outline = subject.isBundle ? undefined : subject.specs[0]?.outline;
  if (outline?.maintained) return "It says when it was last verified or reviewed.";
  return outline?.decision ? "Its title calls it a decision record." : null;
}
