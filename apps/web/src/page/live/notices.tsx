import { messageOf } from "@squad/errors";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

interface Notice {
  text: string;
  isProblem?: boolean;
}

const SHOWN_MS = 6000;
let show: (notice: Notice | null) => void = () => {};

function notify(notice: Notice): void {
  show(notice);
}

/** Says what came of the last action. A problem stays until it is dismissed. */
export function Notices(): VNode {
  const [notice, setNotice] = useState<Notice | null>(null);
  show = setNotice;
  useEffect(() => {
    const timer = setTimeout(() => notice?.isProblem || setNotice(null), SHOWN_MS);
    return (): void => clearTimeout(timer);
  }, [notice]);
  return (
    <div class="notices" role="status">
      {notice && (
        <div class="notice" data-tone={notice.isProblem ? "bad" : "good"}>
          <p class="reason grow">{notice.text}</p>
          <button type="button" class="plain" aria-label="Dismiss" onClick={(): void => setNotice(null)}>
            ×
          </button>
        </div>
      )}
    </div>
  );
}

/** Runs one action at a time, and shows what it says or why it failed. */
export function useAction(): [isBusy: boolean, run: (act: () => Promise<Notice | string>) => Promise<void>] {
  const [isBusy, setBusy] = useState(false);
  async function run(act: () => Promise<Notice | string>): Promise<void> {
    if (isBusy) return;
    setBusy(true);
    const outcome = await act().catch((error: unknown) => ({ text: messageOf(error), isProblem: true }));
    notify(typeof outcome === "string" ? { text: outcome } : outcome);
    setBusy(false);
    // The action may take its own button away, and the keyboard must not start again from the top.
    setTimeout(() => {
      if (document.activeElement === document.body) document.querySelector("main")?.focus({ preventScroll: true });
    }, 1000);
  }
  return [isBusy, run];
}

interface ButtonProps {
  act(): Promise<Notice | string>;
  /** What a second press must confirm. */
  confirm?: string;
  kind?: "primary" | undefined;
  label?: string;
  isOff?: boolean;
  children: ComponentChildren;
}

export function ActionButton({ act, confirm, kind, label, isOff, children }: ButtonProps): VNode {
  const [isBusy, run] = useAction();
  const [isAsking, setAsking] = useState(false);
  function press(): void {
    if (isOff) return;
    setAsking(Boolean(confirm) && !isAsking);
    if (!confirm || isAsking) void run(act);
  }
  return (
    <button
      type="button"
      class={isAsking ? "danger" : kind}
      aria-label={isAsking ? undefined : label}
      aria-disabled={isBusy || isOff}
      onClick={press}
      onBlur={(): void => setAsking(false)}
    >
      {isAsking ? confirm : children}
    </button>
  );
}
