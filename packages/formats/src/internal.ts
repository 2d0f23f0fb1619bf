// For Squad's own packages. Nothing here is promised to stay.
export * from "./assess/index.ts";
export * from "./collections.ts";
export * from "./conventions/index.ts";
export * from "./markdown/index.ts";
export * from "./sources/index.ts";
