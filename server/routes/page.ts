/** The window's files. They hold no data and no key. */
import { extname } from "node:path";
import { type Context, Hono } from "hono";
import { InboxError } from "../../core/errors.ts";
import type { Instance } from "../instance.ts";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

const HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "connect-src 'self'",
    "img-src blob: data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; "),
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
  "permissions-policy": "camera=(), geolocation=(), microphone=()",
  "referrer-policy": "no-referrer",
  "x-frame-options": "DENY",
};

export function pageRoutes(instance: Instance): Hono {
  async function serve(c: Context, name: string): Promise<Response> {
    const assets = await instance.assets();
    const text = Object.hasOwn(assets, name) ? assets[name] : undefined;
    if (text === undefined) throw new InboxError("not_found", "The window has no such file. Reload it.");
    return c.body(text, 200, { ...HEADERS, "content-type": `${TYPES[extname(name)]}; charset=utf-8` });
  }
  return new Hono()
    .get("/", (c) => serve(c, "index.html"))
    .get("/assets/:name", (c) => serve(c, c.req.param("name")));
}
