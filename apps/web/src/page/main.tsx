import type { ProjectReport } from "@squad/project";
import { render } from "preact";
import { Page } from "./page.tsx";

const report: ProjectReport = JSON.parse(document.getElementById("report")?.textContent ?? "");
document.title = `${report.name}: Squad report`;
render(<Page report={report} />, document.body.appendChild(document.createElement("div")));
// The section that the address names did not exist when the browser looked for it.
document.getElementById(location.hash.slice(1))?.scrollIntoView();
