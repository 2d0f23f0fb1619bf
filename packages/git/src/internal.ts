// For Squad's own packages. Nothing here is promised to stay.
export { listCommits, readCommits } from "./history.ts";
