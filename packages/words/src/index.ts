export { count, dollars, lasting, percent, some } from "./amounts.ts";
export { pathArgument, shellCommand, specCommandOn, squadCommand } from "./commands.ts";
export { shortener } from "./task-ids.ts";
