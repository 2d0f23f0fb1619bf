import type { VNode } from "preact";
import { useState } from "preact/hooks";

/** The page follows the system until this is pressed. */
export function ThemeButton(): VNode {
  const [dark, setDark] = useState(matchMedia("(prefers-color-scheme: dark)").matches);
  function flip(): void {
    document.documentElement.style.colorScheme = dark ? "light" : "dark";
    setDark(!dark);
  }
  return (
    <button type="button" class="theme" onClick={flip} aria-label={`Use the ${dark ? "light" : "dark"} theme`}>
      {dark ? "Light" : "Dark"}
    </button>
  );
}
