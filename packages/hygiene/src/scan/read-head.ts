// A module of its own, so that a scan that finds nothing changed never loads the parsers.
export { readHead } from "@squad/formats/internal";
