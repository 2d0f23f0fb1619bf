import type { TidyItem } from "@squad/hygiene";
import { folderOf, isWithin, nameOf } from "@squad/paths";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ShownPlan, TidyWishes } from "../../../protocol.ts";
import { type Address, hrefWith, setParams } from "../../address.ts";
import { Section, Tag } from "../../parts/layout.tsx";
import { Lines } from "../../parts/paged.tsx";
import { SearchBox } from "../../parts/search-box.tsx";
import { Title } from "../../parts/title.tsx";
import { VerdictFilter, VerdictTag } from "../../parts/verdicts.tsx";
import { matcher, searchable } from "../../search.ts";
import { useLoaded } from "../api.ts";
import { Loading } from "../loading.tsx";
import { useDraft } from "../use-draft.ts";
import { Reader } from "./reader.tsx";
import { isActedOn, TidyBar } from "./tidy-bar.tsx";

export function SpecsView({ params }: { params: Address["params"] }): VNode {
  const { include, olderThan } = params;
  const wishes: TidyWishes = { include: include === "abandoned" ? include : undefined, olderThan };
  const plan = useLoaded<ShownPlan>("tidy", {}, 0, wishes);
  const [unticked, setUnticked] = useDraft<string[]>("unticked", []);
  return (
    <Section title="Specs" lead="Every Markdown file of the project, judged by its evidence.">
      <Loading loaded={plan} doing="Judging the specs">
        {(shown): VNode => (
          <>
            <TidyBar
              plan={shown}
              wishes={wishes}
              isLoading={plan.isLoading}
              reload={plan.reload}
              unticked={unticked}
              onUnticked={setUnticked}
            />
            <Browser items={shown.items} params={params} unticked={unticked} onUnticked={setUnticked} />
          </>
        )}
      </Loading>
    </Section>
  );
}

interface Props {
  items: TidyItem[];
  params: Address["params"];
  unticked: string[];
  onUnticked(paths: string[]): void;
}

function Browser({ items, params: { q = "", verdict, spec, file }, unticked, onUnticked }: Props): VNode {
  const all = useMemo(
    () =>
      items
        .toSorted((a, b) => Number(a.action === "keep") - Number(b.action === "keep"))
        .map((item) => ({ item, haystack: searchable([item.title, item.path, item.action].join("\n")) })),
    [items],
  );
  const found = useMemo(() => {
    const matches = matcher(q);
    return all.flatMap(({ item, haystack }) => (matches(haystack) ? item : []));
  }, [all, q]);
  const rows = verdict ? found.filter((item) => item.verdict === verdict) : found;
  function tick(path: string, isTicked: boolean): void {
    onUnticked(isTicked ? unticked.filter((each) => each !== path) : [...unticked, path]);
  }
  return (
    <>
      <div class="toolbar">
        <VerdictFilter
          verdicts={found.map((item) => item.verdict)}
          chosen={verdict}
          onChoose={(chosen): void => setParams({ verdict: chosen })}
        />
        <SearchBox label="Search specs" query={q} onSearch={(query): void => setParams({ q: query })} />
      </div>
      <div class="split">
        <div class="card flush">
          <Lines items={rows} size={25} noun="specs" filter={[q, verdict].join()} keyOf={({ path }): string => path}>
            {(item): VNode => (
              <Row item={item} isOpen={item.path === spec} isTicked={!unticked.includes(item.path)} onTick={tick} />
            )}
          </Lines>
          {rows.length === 0 && (
            <p class="blank">{all.length > 0 ? "No spec matches." : "There is no Markdown file."}</p>
          )}
        </div>
        {spec && <Reader path={spec} file={file} judged={items.findLast(({ path }) => isWithin(path, spec))} />}
      </div>
    </>
  );
}

interface RowProps {
  item: TidyItem;
  isOpen: boolean;
  isTicked: boolean;
  onTick(path: string, isTicked: boolean): void;
}

function Row({ item, isOpen, isTicked, onTick }: RowProps): VNode {
  const { path, title, verdict, action, to, command, held, evidence } = item;
  const acts = isActedOn(item);
  return (
    <div class="row item">
      {acts ? (
        <input
          type="checkbox"
          aria-label={`${action === "archive" ? "Archive" : "Remove"} ${path}`}
          checked={isTicked}
          onChange={(event): void => onTick(path, event.currentTarget.checked)}
        />
      ) : (
        <span class="no-box" />
      )}
      <a class="grow" href={hrefWith({ spec: path, file: null })} aria-current={isOpen}>
        <Title class="title" text={title || path} />
        <p class="path muted">{path}</p>
        <p class="muted reason clamped">
          {command ? `Its own tool archives it: ${command}` : (held ?? evidence[0]?.detail)}
          {to && isTicked && ` It goes to ${nameOf(to) === nameOf(path) ? `${folderOf(to)}/` : to}`}
        </p>
      </a>
      <span class="tags">
        {acts && isTicked && <Tag tone={action === "remove" ? "bad" : "queue"}>will {action}</Tag>}
        <VerdictTag verdict={verdict} />
      </span>
    </div>
  );
}
