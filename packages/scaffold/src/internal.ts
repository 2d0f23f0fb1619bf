// For Squad's own packages. Nothing here is promised to stay.
export { REGISTRATIONS } from "./hook/registrations.ts";
export { HOOK_SCRIPT_PATH } from "./hook/script.ts";
