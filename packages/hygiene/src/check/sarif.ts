import { sha256 } from "../files.ts";
import { describeRules, type Finding } from "./check.ts";

export interface SarifOptions {
  /** The path from the top of the repository to the project, ending in `/`. Code hosts want paths from the top. */
  prefix?: string | undefined;
  /** The version of Squad that is named as the tool. */
  version?: string | undefined;
}

/** The findings as a SARIF 2.1.0 log, with all that GitHub's code scanning asks for. */
export function toSarif(findings: Finding[], { prefix = "", version }: SarifOptions = {}): object {
  const rules = describeRules().map(({ name, meaning, severity, advice }) => ({
    id: name,
    name,
    shortDescription: { text: meaning },
    fullDescription: { text: `${meaning} ${advice}` },
    help: { text: advice },
    defaultConfiguration: { level: severity },
  }));
  const seen = new Map<string, number>();
  const results = findings.map(({ rule, severity, path, line, message }) => {
    // With no line and no count in it, an alert stays the same one while the file is edited around it.
    const hash = sha256(
      [rule, prefix + path, message.replace(/(?<![\w./#-])\d+\b(?![./-]\w)| Was .* meant\?$/g, "")].join("\0"),
    ).slice(0, 16);
    seen.set(hash, (seen.get(hash) ?? 0) + 1);
    const uri = (prefix + path).split("/").map(encodeURIComponent).join("/");
    return {
      ruleId: rule,
      ruleIndex: rules.findIndex(({ id }) => id === rule),
      level: severity,
      // In a SARIF message, brackets make a link and braces a placeholder.
      message: { text: message.replace(/[[\]\\]/g, "\\$&").replace(/[{}]/g, "$&$&") },
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri, uriBaseId: "%SRCROOT%" },
            region: { startLine: line, startColumn: 1, endLine: line },
          },
        },
      ],
      partialFingerprints: { primaryLocationLineHash: `${hash}:${seen.get(hash)}` },
    };
  });
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver: { name: "squad", ...(version && { semanticVersion: version }), rules } }, results }],
  };
}
