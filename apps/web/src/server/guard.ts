import { createHash, timingSafeEqual } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";

/** Lets in only the page's own requests. `port` is known once the server listens. */
export function guard(token: string, port: () => number): MiddlewareHandler {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  const isToken = (given: string | undefined): boolean => timingSafeEqual(digest(given ?? ""), digest(token));
  return async (context, next) => {
    if (!isOwn(context, port())) return context.text("This server answers only its own page.\n", 403);
    // A browser does not keep cookies apart by port, so each server has a name of its own.
    const cookie = `squad-ui-${port()}`;
    const given = context.req.query("token");
    if (!isToken(given ?? getCookie(context, cookie)))
      return context.text("Open the whole address that squad ui printed, with its token.\n", 401);
    if (given) setCookie(context, cookie, token, { httpOnly: true, sameSite: "Strict" });
    await next();
  };
}

function isOwn({ req }: Context, port: number): boolean {
  const [host, origin, site] = ["host", "origin", "sec-fetch-site"].map((name) => req.header(name));
  // Another name would be a site that points its own DNS at this machine.
  if (!["127.0.0.1", "localhost"].some((name) => host === new URL(`http://${name}:${port}`).host)) return false;
  if (origin !== undefined) return origin === `http://${host}`;
  if (req.method !== "GET" && req.method !== "HEAD") return false;
  // A page on another port gets the cookie sent too. It may lead a person here, and ask for nothing.
  return site === undefined || site === "same-origin" || site === "none" || req.path === "/";
}
