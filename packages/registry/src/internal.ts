// For Squad's own packages. Nothing here is promised to stay.
export { holdsOf } from "./beads/holds.ts";
