import { assessOwnSigns } from "../assess/own-signs.ts";
import { classifyStatus } from "../assess/status.ts";
import { decode } from "../markdown/encoding.ts";
import { readOutline } from "../markdown/outline.ts";
import { type Reading, textAt } from "./task-source.ts";

export function isDoneStatus(status: string): boolean {
  return ["done", "dropped"].includes(classifyStatus(status) ?? "");
}

/** Whether the whole file is finished or put away, as `spec check` and `spec archive` see it. */
export function isClosedFile(path: string, { read, list }: Reading): boolean {
  const specs = [{ path, outline: readOutline(textAt(read, path)) }];
  const readText = (other: string): string | null => {
    const bytes = read(other);
    return bytes && decode(bytes);
  };
  return assessOwnSigns({ path, isBundle: false, specs }, { files: { read: readText, list } }).closed;
}
