// For Squad's own packages. Nothing here is promised to stay.

export { refuseOtherPlan } from "./fingerprint.ts";
export { describeInterrupted } from "./interrupted.ts";
