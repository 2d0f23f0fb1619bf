export { type ServeMcpOptions, serveMcp } from "./serve.ts";
export type { McpProjectOptions } from "./server.ts";
