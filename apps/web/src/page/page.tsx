import type { ProjectReport } from "@squad/project";
import type { VNode } from "preact";
import { ThemeButton } from "./parts/theme-button.tsx";
import { CleanupSection } from "./specs/cleanup.tsx";
import { CopiesSection } from "./specs/copies.tsx";
import { FindingsSection } from "./specs/findings.tsx";
import { SpecsSection } from "./specs/specs.tsx";
import { TeamSection } from "./team/team.tsx";
import { when } from "./words.ts";

export function Page({ report: { name, madeAt, specs, team } }: { report: ProjectReport }): VNode {
  const sections = [...(specs ? ["Specs", "Copies", "Findings", "Cleanup"] : []), ...(team ? ["Team"] : [])];
  return (
    <>
      <header>
        <div class="bar">
          <h1>
            <bdi>{name}</bdi>
          </h1>
          <nav aria-label="Sections">
            {sections.map((section) => (
              <a key={section} href={`#${section.toLowerCase()}`}>
                {section}
              </a>
            ))}
          </nav>
          <ThemeButton />
        </div>
      </header>
      <main>
        {specs && (
          <>
            <SpecsSection specs={specs} />
            <CopiesSection specs={specs} />
            <FindingsSection specs={specs} />
            <CleanupSection specs={specs} />
          </>
        )}
        {team && <TeamSection team={team} />}
      </main>
      <footer>
        Written by <code>squad report</code> on {when(madeAt)}. This page loads nothing and changes nothing.
      </footer>
    </>
  );
}
