import type { Mask } from "@squad/decisions/internal";
import { isShellTool } from "./tool-names.ts";

const LONGEST = 50_000;
const FILE_TOOLS = ["create", "edit", "apply_patch"];
// The runtime's last line, which is meant for the model.
const SHELL_NOTE = /(?:^|\n)<(?:command (?:with|started)|shellId)[^\n]*>\s*$/;
// For a patch, the runtime takes a file's last line break for the start of one more line.
const LINE_AFTER_END = /\n[ +-](?=\n+(?:diff --git |$))/g;

interface ToolResult {
  content: string;
  detailedContent?: string | undefined;
  /** The end of what a command printed while it ran. */
  streamed?: string | undefined;
}

/** What a person should see of a tool's result: an edit's diff or a command's output, masked. */
export function outcomeOf(
  tool: string,
  result: ToolResult | undefined,
  folder: string,
  mask: Mask,
): { diff?: string; output?: string; exitCode?: number } {
  if (!result) return {};
  if (FILE_TOOLS.includes(tool)) {
    const detail = result.detailedContent ?? "";
    const diff = patchOf(tool === "apply_patch" ? detail.replace(LINE_AFTER_END, "") : detail, folder, mask);
    return diff ? { diff: diff.length > LONGEST ? `${diff.slice(0, LONGEST)}\n…` : diff } : {};
  }
  if (!isShellTool(tool) || tool.startsWith("list_")) return {};
  const [, code] = /exit code (-?\d+)>/.exec(SHELL_NOTE.exec(result.content)?.[0] ?? "") ?? [];
  // The model gets only the start of a long output. What was streamed may begin in the middle of a secret.
  const end = result.content.startsWith("Output too large") ? result.streamed?.replace(/^.*/, "…") : undefined;
  const output = mask(end ?? result.content.replace(SHELL_NOTE, "")).trimEnd();
  return {
    output: output.length > LONGEST ? `…${output.slice(-LONGEST)}` : output,
    ...(code === undefined ? {} : { exitCode: Number(code) }),
  };
}

/** The id of the shell that a tool's result says is still running. */
export function backgroundShellIn(content: string): string | undefined {
  return /<command [^\n]*?shellId: ([^\s>]+)/.exec(SHELL_NOTE.exec(content)?.[0] ?? "")?.[1];
}

/** The runtime's own names files by their whole paths. */
function patchOf(detail: string, folder: string, mask: Mask): string {
  const prefix = `${folder.replaceAll("\\", "/").replace(/^\//, "")}/`;
  const files = detail.split(/^diff --git .*\n/m).slice(1);
  return files
    .flatMap((file) => {
      const [head = "", ...hunks] = file.replace(/\n+$/, "").split(/\n(?=@@ )/);
      const names = head.split("\n").filter((line) => /^(---|\+\+\+) /.test(line));
      return [
        ...names.map((line) => line.replace(prefix, "").replace(/ [ab]\/dev\/null$/, " /dev/null")),
        ...hunks.flatMap((hunk) => maskHunk(hunk, mask)),
      ];
    })
    .join("\n");
}

/** A secret is found in the lines as the file has them, with no `+` or `-` before each. */
function maskHunk(hunk: string, mask: Mask): string[] {
  const [range = "", ...lines] = hunk.split("\n");
  if (lines.length === 0) return [range];
  const masked = mask(lines.map((line) => line.slice(1)).join("\n")).split("\n");
  if (masked.length !== lines.length) return [range, "\\ These lines hold a secret, and are left out"];
  return [range, ...lines.map((line, index) => line.slice(0, 1) + masked[index])];
}
