import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { recall, remember } from "../storage.ts";

/** The page follows the system until this is pressed. */
export function ThemeButton(): VNode {
  const [chosen, setChosen] = useState(() => recall("localStorage", "theme"));
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = chosen ?? "";
  }, [chosen]);
  const [isSystemDark, setSystemDark] = useState(false);
  useLayoutEffect(() => {
    const system = matchMedia("(prefers-color-scheme: dark)");
    const follow = (): void => setSystemDark(system.matches);
    follow();
    system.addEventListener("change", follow);
    return (): void => system.removeEventListener("change", follow);
  }, []);
  const isDark = chosen ? chosen === "dark" : isSystemDark;
  const other = isDark ? "light" : "dark";
  function flip(): void {
    remember("localStorage", "theme", other);
    setChosen(other);
  }
  return (
    <button type="button" class="theme" onClick={flip} aria-label={`Use the ${other} theme`}>
      {isDark ? "Light" : "Dark"}
    </button>
  );
}
