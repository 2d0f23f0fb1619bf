export {
  type InstalledProgram,
  ProgramError,
  type ProgramErrorCode,
  type ProgramName,
  programsOnPath,
} from "./catalogue.ts";
export type { TrustState } from "./trust.ts";
export { type AgentProgram, type ProgramWorker, type ProgramWorkerOptions, programWorker } from "./worker.ts";
