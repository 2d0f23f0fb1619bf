// For Squad's own packages. Nothing here is promised to stay.
export { findProgram, givesCost, howToInstall, isProgramName, PROGRAM_NAMES } from "./catalogue.ts";
export { TRUST_READERS } from "./trust.ts";
export { TRUST_STEPS } from "./trust-steps.ts";
export { askVersion } from "./version.ts";
