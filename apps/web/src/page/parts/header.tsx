import type { ComponentChildren, VNode } from "preact";
import { ThemeButton } from "./theme-button.tsx";

interface Props {
  name: string;
  /** Comes first for the keyboard. */
  search?: ComponentChildren;
  links: ComponentChildren;
  status?: ComponentChildren;
}

export function Header({ name, search, links, status }: Props): VNode {
  return (
    <header>
      <div class="bar">
        <h1>
          <bdi>{name}</bdi>
        </h1>
        {search}
        <nav aria-label="Sections">{links}</nav>
        {status}
        <ThemeButton />
      </div>
    </header>
  );
}
