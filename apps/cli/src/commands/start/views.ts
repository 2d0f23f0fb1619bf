import type { CompiledTeam } from "@squad/config";
import type { Decision } from "@squad/decisions";
import type { Lockout, TeamEvent, Usage } from "@squad/runtime";
import { count } from "@squad/words";
import { type Block, bad, caution, good, quiet, type Span } from "../../output/blocks.ts";

const digits = (amount: number): string => amount.toLocaleString("en-US");

export function decisionTable(decisions: Omit<Decision, "body">[]): Block {
  return {
    head: ["ID", "DATE", "BY", "DECISION"],
    rows: decisions.map(({ id, date, author, title }) => [quiet(id), date ?? "-", author ?? "-", title]),
  };
}

type Totals = Omit<Usage, "agent" | "model">;

export function totalOf(usage: Usage[]): Totals {
  const sum = (amount: keyof Totals): number => usage.reduce((total, row) => total + row[amount], 0);
  return {
    calls: sum("calls"),
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    cacheReadTokens: sum("cacheReadTokens"),
    durationMs: sum("durationMs"),
  };
}

export function usageTable(usage: Usage[]): Block {
  const total = usage.length > 1 ? [{ agent: "total", model: "", ...totalOf(usage) }] : [];
  return {
    head: ["AGENT", "MODEL", "CALLS", "INPUT", "CACHED", "OUTPUT", "TIME"],
    numeric: [2, 3, 4, 5, 6],
    rows: [...usage, ...total].map((row) => [
      row.agent,
      row.model,
      ...[row.calls, row.inputTokens].map(digits),
      // An agent program reports neither its time nor its cached tokens apart.
      row.durationMs > 0 || row.cacheReadTokens > 0 ? digits(row.cacheReadTokens) : "-",
      digits(row.outputTokens),
      row.durationMs > 0 ? `${(row.durationMs / 1000).toFixed(1)} s` : "-",
    ]),
  };
}

export function agentTable({ agents }: CompiledTeam, lockouts: Lockout[]): Block[] {
  return [
    {
      head: ["AGENT", "ROLE", "MODEL", "TOOLS"],
      rows: agents.map(({ name, displayName, role, model, tools }) => [
        displayName === name ? name : `${name} (${displayName})`,
        role,
        model ?? "default",
        tools.includes("*") ? "all" : tools.join(", "),
      ]),
    },
    ...lockouts.map(({ author, path, reviewer }) =>
      caution(`${author} is locked out of ${path}, which ${reviewer} rejected.`),
    ),
  ];
}

/** An event in a few words. */
export function describeEvent(event: TeamEvent): Span {
  switch (event.type) {
    case "ready":
      return count(event.agents.length, "agent");
    case "spawn":
      return `${event.resumed ? "resumed" : "started"} on ${event.model ?? "the default model"}`;
    case "delta":
    case "message":
      return event.text.replace(/\s+/g, " ").trim().slice(0, 200);
    case "tool":
      return event.status === "failed"
        ? caution(`${event.tool} failed: ${event.message}`)
        : quiet(`${event.tool} ${event.summary}`.trim());
    case "decision":
      return good(`Decided: ${event.title}`);
    case "usage":
      return quiet(`${digits(event.inputTokens)} tokens in, ${digits(event.outputTokens)} out`);
    case "warning":
      return caution(event.message);
    case "error":
      return bad(event.message);
    case "done":
      return `${event.status}, ${count(event.files.length, "file")} changed`;
  }
}
