import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The browser for the page's tests and its benchmark, if there is one. */
export function findChromium() {
  return (
    process.env.SQUAD_TEST_CHROMIUM ||
    ["chromium", "chromium-browser", "google-chrome"]
      .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
      .find((path) => existsSync(path))
  );
}
