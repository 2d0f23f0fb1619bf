export { isRunning, ownIdentity } from "./identity.ts";
export { orphansEnded, type Reaper, startReaper } from "./reaper.ts";
export { describeExit, type Exit, type SuperviseOptions, supervise, superviseShell } from "./supervise.ts";
