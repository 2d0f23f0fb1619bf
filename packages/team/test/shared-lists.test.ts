import type { RunStep } from "@squad/run";
import { expect, test } from "vitest";
import { packStep, unpackStep } from "../src/run/shared-lists.ts";

test("a list of prerequisites that a phase shares is stored once, and shared again when read", () => {
  const dependsOn = Array.from({ length: 50 }, (_, at) => `first-${at}`);
  const tasks = [
    { id: "a", dependsOn: [] },
    { id: "b", dependsOn },
    { id: "c", dependsOn },
  ];
  const step = { type: "planned", tasks, removed: [] } as unknown as RunStep;
  const stored = JSON.stringify(packStep(step));
  const read = unpackStep(JSON.parse(stored)) as RunStep & { type: "planned" };
  expect([read, stored.match(/first-49/g)?.length]).toEqual([step, 1]);
  expect(read.tasks[2]?.dependsOn).toBe(read.tasks[1]?.dependsOn);
});
