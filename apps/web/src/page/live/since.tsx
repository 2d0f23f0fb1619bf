import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { lasting } from "../words.ts";

/** How long ago a time was, kept up to date. */
export function Since({ time }: { time: number }): VNode {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick(Date.now()), 1000);
    return (): void => clearInterval(timer);
  }, []);
  return <>{lasting(Date.now() - time)}</>;
}
