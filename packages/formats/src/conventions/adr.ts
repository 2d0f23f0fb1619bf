import type { Convention } from "./convention.ts";

/** Architecture decision records. A superseded one is a record too. */
export const adr: Convention = {
  name: "decision records",
  roots: ["docs/adr", "docs/decisions", "docs/architecture/decisions"],
  records: /(^|\/)(adrs?\/|([^/]*[-_])?decisions\/|([^/]*[-_])?decision[-_]records\/|adr[-_ ]?\d[^/]*$)/i,
  numbered: /(?:^|\/)(?:adrs?|decisions)\/(?:adr[-_ ]?)?(\d{1,4})[-_ ](?!\d\d-\d\d)[^/]+$/i,
};
