/** The window's files. They hold no data and no key. */
import { extname } from "node:path";
import { type Context, Hono } from "hono";
import { InboxError } from "../../core/errors.ts";
import { windowPolicy } from "../headers.ts";
import type { Instance } from "../instance.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".webmanifest": "application/manifest+json",
};

export function pageRoutes(instance: Instance): Hono {
  async function serve(c: Context, name: string): Promise<Response> {
    const assets = await instance.assets(name === "diagram_worker.js" ? "diagrams" : "window");
    const text = Object.hasOwn(assets, name) ? assets[name] : undefined;
    if (text === undefined) throw new InboxError("not_found", "The window has no such file. Reload it.");
    return c.body(text, 200, { "content-type": `${TYPES[extname(name)]}; charset=utf-8` });
  }
  return new Hono()
    .get("/", windowPolicy, (c) => serve(c, "index.html"))
    .get("/assets/:name", windowPolicy, (c) => serve(c, c.req.param("name")));
}
