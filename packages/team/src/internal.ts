// For Squad's own packages. Nothing here is promised to stay.

export { declares } from "./files/overlap.ts";
export { ownBoxOf } from "./run/own-box.ts";
export type { RemoteRunOptions } from "./run/remote-agents.ts";
export { checkAgentName } from "./validate.ts";
export { stagesOf } from "./views/run-state.ts";
