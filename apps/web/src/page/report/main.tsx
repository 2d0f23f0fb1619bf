import { render } from "preact";
import { unpackReport } from "../../packed-report.ts";
import { readAddress } from "../address.ts";
import { Page } from "./page.tsx";

const report = unpackReport(JSON.parse(document.getElementById("report")?.textContent ?? ""));
document.title = `${report.name}: Squad report`;
render(<Page report={report} />, document.body.appendChild(document.createElement("div")));

// The browser cannot find a section by an address that also holds a search.
const namedSection = (): HTMLElement | null => document.getElementById(readAddress().view);
if (readAddress().view !== "specs") namedSection()?.scrollIntoView();
addEventListener("click", ({ target }) => {
  if (!(target instanceof Element && target.closest("a[href]"))) return;
  setTimeout(() => {
    namedSection()?.focus({ preventScroll: true });
    namedSection()?.scrollIntoView();
  }, 50);
});
