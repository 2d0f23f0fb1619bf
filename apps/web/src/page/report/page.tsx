import type { ProjectReport } from "@squad/project";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type Address, hrefTo, setParams, useAddress } from "../address.ts";
import { Header } from "../parts/header.tsx";
import { SearchBox } from "../parts/search-box.tsx";
import { when } from "../words.ts";
import type { Specs } from "./data.ts";
import { CleanupSection } from "./specs/cleanup.tsx";
import { CopiesSection } from "./specs/copies.tsx";
import { FindingsSection } from "./specs/findings.tsx";
import { searchFor } from "./specs/search.ts";
import { SpecsSection } from "./specs/specs.tsx";
import { tableRows } from "./specs/table-rows.ts";
import { TeamSection } from "./team/team.tsx";

export function Page({ report: { name, madeAt, specs, team } }: { report: ProjectReport }): VNode {
  const { params } = useAddress();
  const sections = [...(specs ? ["Specs", "Copies", "Findings", "Cleanup"] : []), ...(team ? ["Team"] : [])];
  const teamSection = useMemo(() => team && <TeamSection team={team} />, [team]);
  function search(query: string): void {
    setParams({ q: query });
    scrollTo(0, 0);
  }
  return (
    <>
      <Header
        name={name}
        search={specs && <SearchBox label="Search specs" query={params.q ?? ""} onSearch={search} />}
        links={sections.map((section) => (
          <a key={section} href={hrefTo(section.toLowerCase(), params)}>
            {section}
          </a>
        ))}
      />
      <main>
        {specs && <SpecSections specs={specs} params={params} />}
        {teamSection}
      </main>
      <footer>
        Written by <code>squad report</code> on {when(madeAt)}. This page loads nothing and changes nothing.
      </footer>
    </>
  );
}

function SpecSections({ specs, params }: { specs: Specs; params: Address["params"] }): VNode {
  const rows = useMemo(() => tableRows(specs), [specs]);
  const search = useMemo(() => searchFor(params.q?.trim() ?? "", rows), [params.q, rows]);
  return (
    <>
      <SpecsSection specs={specs} rows={rows} search={search} params={params} />
      <CopiesSection specs={specs} search={search} />
      <FindingsSection specs={specs} search={search} />
      <CleanupSection specs={specs} search={search} />
    </>
  );
}
