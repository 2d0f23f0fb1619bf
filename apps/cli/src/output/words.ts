export { count, pathArgument, shellCommand, specCommandOn, squadCommand } from "@squad/words";
