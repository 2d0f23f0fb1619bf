// For Squad's own packages. Nothing here is promised to stay.
export { stagesOf } from "./views/run-state.ts";
