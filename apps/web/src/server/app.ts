import { basename } from "node:path";
import { isSquadError } from "@squad/errors";
import type { Project } from "@squad/project";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { contentPolicy } from "../content-policy.ts";
import { htmlPage } from "../html-page.ts";
import type { Failure } from "../protocol.ts";
import type { Afresh } from "./afresh.ts";
import { failureOf } from "./failure.ts";
import { guard } from "./guard.ts";
import { runRoutes } from "./run-routes.ts";
import { specRoutes } from "./spec-routes.ts";
import { trashRoutes } from "./trash-routes.ts";

// Put in at build time by scripts/embed-page.ts.
declare const LIVE_SCRIPT: string;
declare const LIVE_STYLE: string;

// Room for the paths of 100,000 unticked specs.
const LARGEST_REQUEST = 16 * 1024 * 1024;
const TOO_LARGE: Failure = { code: "too-large", message: "The request is larger than 16 MB." };

interface AppOptions {
  /** Stays open, and so reads only what is new of each run. */
  project: Project;
  afresh: Afresh;
  token: string;
  port(): number;
}

export function createApp({ project, afresh, token, port }: AppOptions): Hono {
  const [script, style] = [LIVE_SCRIPT, LIVE_STYLE];
  const headers = {
    "Content-Security-Policy": contentPolicy(
      script,
      style,
      "connect-src 'self'",
      "img-src data:",
      "frame-ancestors 'none'",
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    // With no-referrer, some browsers would send the page's own requests from the origin "null".
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
  };
  const head = '<link rel="icon" href="data:,">';
  const page = htmlPage({ title: "Squad", head, script, style, data: { name: basename(project.root) } });
  return new Hono()
    .use((context, next) => {
      for (const [name, value] of Object.entries(headers)) context.header(name, value);
      return next();
    })
    .use(guard(token, port))
    .use(bodyLimit({ maxSize: LARGEST_REQUEST, onError: (context) => context.json(TOO_LARGE, 413) }))
    .get("/", (context) => context.html(`<!doctype html>\n${page}`))
    .route("/api", runRoutes(project))
    .route("/api", specRoutes(project.root, afresh))
    .route("/api", trashRoutes(afresh))
    .onError((error, context) => context.json(failureOf(error), isSquadError(error) ? 400 : 500));
}
