import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  query: string;
  onSearch(query: string): void;
}

/** `/` moves the focus here. */
export function SearchBox({ label, query, onSearch }: Props): VNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function focusOnSlash(event: KeyboardEvent): void {
      const isTyping = event.target instanceof Element && event.target.matches("textarea, input[type=search]");
      if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      input.current?.focus();
    }
    addEventListener("keydown", focusOnSlash);
    return (): void => removeEventListener("keydown", focusOnSlash);
  }, []);
  return (
    <input
      ref={input}
      type="search"
      aria-label={label}
      aria-keyshortcuts="/"
      placeholder={label}
      value={query}
      onInput={(event): void => onSearch(event.currentTarget.value)}
    />
  );
}
