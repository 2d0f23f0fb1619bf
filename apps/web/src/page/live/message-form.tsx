import type { VNode } from "preact";
import { useAction } from "./notices.tsx";
import { useDraft } from "./use-draft.ts";

interface Props {
  /** Names the draft. */
  subject: string;
  label: string;
  button: string;
  /** There is something to send even with no text. */
  mayBeEmpty?: boolean;
  send(text: string): Promise<string>;
}

/** Ctrl-Enter or Command-Enter sends. The text is kept until it has been sent. */
export function MessageForm({ subject, label, button, mayBeEmpty, send }: Props): VNode {
  const [text, setText] = useDraft(subject, "");
  const [isBusy, run] = useAction();
  const isReady = mayBeEmpty || text.trim() !== "";
  function submit(event: Event): void {
    event.preventDefault();
    if (!isReady) return;
    void run(async () => {
      const done = await send(text.trim());
      setText("");
      return done;
    });
  }
  return (
    <form class="message" onSubmit={submit}>
      <textarea
        aria-label={label}
        placeholder={label}
        rows={1}
        value={text}
        readOnly={isBusy}
        onInput={(event): void => setText(event.currentTarget.value)}
        onKeyDown={(event): void => {
          if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit(event);
        }}
      />
      <button type="submit" class="primary" aria-disabled={isBusy || !isReady}>
        {button}
      </button>
    </form>
  );
}
