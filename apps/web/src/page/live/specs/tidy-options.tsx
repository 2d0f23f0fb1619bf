import type { VNode } from "preact";
import type { TidyWishes } from "../../../protocol.ts";
import { setParams } from "../../address.ts";

const USUAL_AGE = "7d";
const AGES: Record<string, string> = {
  "0": "Any time",
  "1d": "Over a day ago",
  [USUAL_AGE]: "Over a week ago",
  "30d": "Over 30 days ago",
  "90d": "Over 90 days ago",
};

/** The options of `squad tidy`. They are kept in the address, which may also hold an age that the menu lacks. */
export function TidyOptions({ wishes: { include, olderThan = USUAL_AGE } }: { wishes: TidyWishes }): VNode {
  const ages = [...new Set([...Object.keys(AGES), olderThan])];
  return (
    <div class="options">
      <label>
        Last changed
        <select
          value={olderThan}
          onChange={({ currentTarget: { value } }): void =>
            setParams({ olderThan: value === USUAL_AGE ? null : value })
          }
        >
          {ages.map((age) => (
            <option key={age} value={age}>
              {AGES[age] ?? `Over ${age} ago`}
            </option>
          ))}
        </select>
      </label>
      <label>
        <input
          type="checkbox"
          checked={include !== undefined}
          onChange={(event): void => setParams({ include: event.currentTarget.checked ? "abandoned" : null })}
        />
        Include abandoned plans
      </label>
    </div>
  );
}
