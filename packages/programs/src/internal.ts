// For Squad's own packages. Nothing here is promised to stay.
export { findProgram, isProgramName, PROGRAM_NAMES } from "./catalogue.ts";
