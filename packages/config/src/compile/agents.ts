import { findName } from "../names.ts";
import { check } from "../schema/check.ts";
import { type Known, type SquadConfig, toolsSchema } from "../schema/config.ts";
import { isPlainObject, section } from "../schema/parts.ts";
import { completeServer } from "../schema/services.ts";
import type { CompiledAgent, Skill } from "../team.ts";
import { readCasting } from "./casting.ts";
import type { DefinedFolder } from "./folders.ts";
import { splitFrontMatter } from "./front-matter.ts";
import { withDependencies } from "./skills.ts";
import type { Sources } from "./sources.ts";

interface Ingredients {
  config: SquadConfig;
  charters: DefinedFolder[];
  skills: Skill[];
  known: Known;
}

export function compileAgents(sources: Sources, { config, charters, skills, known }: Ingredients): CompiledAgent[] {
  const displayNameOf = readCasting(sources);
  return charters.map(({ name, folder, text }) => {
    const settings = Object.entries(config.agents ?? {}).find(([key]) => findName(key, [name]))?.[1] ?? {};
    const { program, programArgs: args, model } = settings;
    const listedTools = readTools(sources, folder, known);
    const ownSkills = settings.skills ? withDependencies(settings.skills, skills) : skills;
    const servers = Object.entries(config.mcpServers ?? {})
      .filter(([server]) => !settings.mcpServers || findName(server, settings.mcpServers))
      .map(([server, written]) => [server, completeServer(written)]);
    return {
      name,
      displayName: displayNameOf(name),
      role: settings.role ?? roleIn(text) ?? name,
      charter: text,
      model: settings.model ?? config.defaultModel ?? null,
      ...((program || args || model) && { onProgram: { program, args, model } }),
      tools: settings.tools ?? listedTools ?? ["*"],
      skills: ownSkills,
      mcpServers: Object.fromEntries([...servers, ...ownSkills.flatMap((skill) => Object.entries(skill.mcpServers))]),
    };
  });
}

/** `tools.json` is a list, or `{ "tools": [...] }`. */
function readTools(sources: Sources, folder: string, known: Known): string[] | undefined {
  const file = sources.find(folder, "tools.json");
  const data = file && sources.json(file);
  if (!file || data === undefined) return undefined;
  const tools = toolsSchema(known);
  return isPlainObject(data)
    ? check(section({ tools }), data, file, sources.problems)?.tools
    : check(tools, data, file, sources.problems);
}

/** From the front matter, a line such as `- **Role:** Tester`, or a title such as `# Ada — Tester`. */
function roleIn(charter: string): string | undefined {
  const { body, field } = splitFrontMatter(charter);
  const role =
    field("role") ||
    /^[-*+> \t\u00a0]*_*role[*_]*[ \t\u00a0]*[:：][*_]*(.*\S.*)$/im.exec(body)?.[1] ||
    /^# .*? [—–-] (.+)$/m.exec(body)?.[1] ||
    /^# (.+)$/m.exec(body)?.[1];
  return (
    role
      ?.replace(/\*\*|`/g, "")
      .trim()
      .slice(0, 200) || undefined
  );
}
