import { useState } from "preact/hooks";
import { recall, remember } from "../storage.ts";

/** State that a person has typed or chosen and not sent yet. It outlasts a reload and a visit to another view. */
export function useDraft<Value>(key: string, empty: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState<Value>(() => JSON.parse(recall("sessionStorage", key) ?? "null") ?? empty);
  return [
    value,
    (next): void => {
      remember("sessionStorage", key, JSON.stringify(next));
      setValue(next);
    },
  ];
}
