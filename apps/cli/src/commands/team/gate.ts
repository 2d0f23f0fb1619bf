import type { Gate } from "@squad/team";
import { count, some, squadCommand } from "@squad/words";
import { type Block, command, strong } from "../../output/blocks.ts";
import { typedPath, withTeam } from "./with-team.ts";
import { facts, toned } from "./words.ts";

export const gate = withTeam(async (team, { args: [spec = ""], cwd }) => {
  const result = await team.gate(typedPath(cwd, spec));
  return { data: result, view: () => view(result), failed: result.verdict === "BLOCK" };
});

function view(result: Gate): Block[] {
  const { spec, verdict, volatility, changes, dependents, duplicates, files, overlaps, reasons } = result;
  const disjoint = files.length === 0 ? "unknown: it declares no files" : "yes";
  return [
    strong(spec),
    facts([
      ["volatility", `${volatility} (${count(changes, "recent change")})`],
      ["dependents", some(dependents) || "none"],
      ["duplicates", some(duplicates) || "none"],
      ["disjoint", overlaps.length > 0 ? `no: ${some(overlaps.map(({ task }) => task))}` : disjoint],
    ]),
    [toned(verdict), reasons.length > 0 ? `: ${reasons.join("; ")}.` : ""],
    nextStep(result),
  ];
}

function nextStep({ spec, verdict, overlaps, duplicates }: Gate): Block {
  if (overlaps.length > 0) return ["To see when that work ends: ", command("squad team watch")];
  if (verdict === "BLOCK") return ["Let it settle first. To compare: ", command("squad spec volatility")];
  if (duplicates.length > 0) return ["To settle the copies: ", command("squad spec duplicates --fix")];
  return ["To plan it: ", command(squadCommand("team", "plan", spec))];
}
