import type { Finding } from "@squad/hygiene";

/** GitHub Actions workflow commands. */
export function asAnnotations(findings: Finding[]): string[] {
  const data = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
  const property = (text: string): string => data(text).replace(/[:,]/g, encodeURIComponent);
  return findings.map(({ rule, severity, path, line, message }) => {
    const level = severity === "note" ? "notice" : severity;
    return `::${level} file=${property(path)},line=${line},title=${rule}::${data(message)}`;
  });
}
