import { defineConfig } from "tsup";
import { embedHook } from "./scripts/embed-hook.ts";
import { embedOutlineWorker } from "./scripts/embed-outline-worker.ts";
import { embedSourceId } from "./scripts/embed-source-id.ts";

export default defineConfig({
  entry: ["src/{index,internal}.ts"],
  format: "esm",
  target: "node20",
  // Its `include` leaves out the other libraries' `dist`, which their own builds may be deleting just now.
  tsconfig: "../../tsconfig.base.json",
  // `npm run typecheck` checks the source. Doing so again here would take a third of the build.
  dts: { compilerOptions: { noCheck: true } },
  define: { ...embedHook, ...embedOutlineWorker, ...embedSourceId },
  clean: true,
  silent: true,
  removeNodeProtocol: false,
});
