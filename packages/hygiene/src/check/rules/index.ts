import { brokenAnchor } from "./broken-anchor.ts";
import { brokenLink } from "./broken-link.ts";
import { drift } from "./drift.ts";
import { duplicate } from "./duplicate.ts";
import { finished } from "./finished.ts";
import { missingFile } from "./missing-file.ts";
import { numberClash } from "./number-clash.ts";
import { statusMismatch } from "./status-mismatch.ts";

/** In the order that findings of one severity are given. */
export const RULES = [brokenLink, brokenAnchor, numberClash, duplicate, statusMismatch, missingFile, drift, finished];

export type RuleName = (typeof RULES)[number]["name"];
