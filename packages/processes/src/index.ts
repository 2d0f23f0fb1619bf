export { isRunning, ownIdentity } from "./identity.ts";
export { ORPHAN_LIFE_MS, type Reaper, startReaper } from "./reaper.ts";
export { describeExit, type Exit, type SuperviseOptions, supervise, superviseShell } from "./supervise.ts";
