// For Squad's own packages. Nothing here is promised to stay.

export { ACTIVE, dayOf } from "./archive.ts";
export { DecisionLog } from "./decision-log.ts";
export { readEntries, renderEntry } from "./entries.ts";
export { INBOX } from "./inbox.ts";
export { withLock } from "./lock.ts";
export { countMasks, createMask, type Mask } from "./masking.ts";
export { appendParagraph, decode, isMisread, isMissing, readBytes, readText } from "./text-file.ts";
