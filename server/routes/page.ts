/** The window's files. They hold no data and no key. */
import { extname } from "node:path";
import { InboxError } from "../../core/errors.ts";
import type { Call, Operations } from "./operation.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".webmanifest": "application/manifest+json",
};

async function serve({ instance, http }: Pick<Call, "instance" | "http">, name: string): Promise<Response> {
  const assets = await instance.assets(name === "diagram_worker.js" ? "diagrams" : "window");
  const text = Object.hasOwn(assets, name) ? assets[name] : undefined;
  if (text === undefined) throw new InboxError("not_found", "The window has no such file. Reload it.");
  return http.body(text, 200, { "content-type": `${TYPES[extname(name)]}; charset=utf-8` });
}

export const pageOperations = {
  "GET /": (call) => serve(call, "index.html"),
  "GET /assets/:name": (call) => serve(call, call.params.name),
} satisfies Partial<Operations>;
