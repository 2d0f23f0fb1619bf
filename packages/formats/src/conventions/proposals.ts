import type { Convention } from "./convention.ts";

/** Numbered proposals: RFCs, Kubernetes KEPs, Ethereum EIPs and ERCs. */
export const proposals: Convention = {
  name: "numbered proposals",
  roots: ["rfcs"],
  records: /(^|\/)((rfc|kep|eip|erc)s?\/|(rfc|kep|eip|erc)[-_ ]?\d[^/]*$)/i,
  // 0000 is what a proposal is called until it is accepted.
  numbered: /(?:^|\/)rfcs?\/(?:text\/)?(?:rfc[-_ ]?)?(?!0+\D)(\d{1,4})[-_ ](?!\d\d-\d\d)[^/]+$/i,
};
