// For Squad's own packages. Nothing here is promised to stay.
export { describeInterrupted } from "./interrupted.ts";
