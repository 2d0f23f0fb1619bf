// For Squad's own packages. Nothing here is promised to stay.
export { ROOT_MARKS } from "./layout.ts";
