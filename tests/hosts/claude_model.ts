/** The scripted model, with one more word: after `TWICE a b`, its call is repeated with `b` in place of `a`. */
import { httpServer } from "../support/net.ts";

/** The base URL for Claude Code. */
export function parallelModel({ box, model }) {
  return httpServer(box, async (request) => {
    const body = request.method === "POST" ? await request.text() : undefined;
    const response = await fetch(model.url("A") + new URL(request.url).pathname, {
      method: request.method,
      body,
    });
    const stream = await response.text();
    const [, first, second] = [...(body ?? "").matchAll(/TWICE (\w+) (\w+)/g)].at(-1) ?? [];
    const twice = (block) =>
      block +
      block.replaceAll('"index":0', '"index":1').replace('"id_', '"id_2').replaceAll(first, second);
    const blocks = /event: content_block_start.*(?=event: message_delta)/s;
    return new Response(
      first && stream.includes("tool_use") ? stream.replace(blocks, twice) : stream,
      response,
    );
  }).url;
}
