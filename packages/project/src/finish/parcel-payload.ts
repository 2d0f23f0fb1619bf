import { UndoError } from "@squad/undo";

/** Of the parcel in which `team clean` puts logs and branches in the trash. */
const VERSION = 1;

export function payloadOfParcel(name: string): object {
  return { cleanedRuns: name, version: VERSION };
}

export function refuseNewerParcel(payload: unknown): void {
  const { cleanedRuns, version = VERSION } = (payload ?? {}) as { cleanedRuns?: unknown; version?: number };
  if (cleanedRuns && version > VERSION)
    throw new UndoError("trash-too-new", "These runs were cleaned by a newer Squad. Upgrade Squad to bring them back.");
}
