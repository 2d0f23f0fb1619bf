import { render } from "preact";
import { App } from "./app.tsx";

// The cookie has taken the token's place, which keeps it out of bookmarks and shared screens.
history.replaceState(null, "", `/${location.hash}`);
const { name }: { name: string } = JSON.parse(document.getElementById("report")?.textContent ?? "");
render(<App name={name} />, document.body.appendChild(document.createElement("div")));
