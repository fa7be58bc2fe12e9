/** The joined machines, and their own routes. No header, status or byte of theirs is passed on unchecked. */
import { setTimeout as sleep } from "node:timers/promises";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import * as z from "zod";
import { hasCode } from "../../core/errors.ts";
import { fieldsOf } from "../../core/input.ts";
import { LIMITS, tooLargeFile } from "../../core/limits.ts";
import { answerInTime } from "../../core/machines/answer_in_time.ts";
import { limitBody, readJsonBody } from "../body.ts";
import { DOWNLOAD_HEADERS, downloadPolicy } from "../headers.ts";
import { cursorIn, eventStream } from "../event_stream.ts";
import type { Instance } from "../instance.ts";
import { readEvents, readFile, readJson } from "../machines/far_calls.ts";
import { addResumeCommands, deadline, FAR_ROUTES, type FarRoute } from "../machines/far_routes.ts";
import type { Machine } from "../machines/machine.ts";
import { MACHINES } from "../machines/machines.ts";
import { blob } from "../machines/shapes.ts";

/** In milliseconds: how long a Send that was cut off waits for its machine, and a write for the lists to show it. */
const TIMES = { comeBack: 8_000, shown: 2_000 };

const limitFile = bodyLimit({
  maxSize: LIMITS.attachmentBytes,
  onError() {
    throw tooLargeFile("The file");
  },
});

export function machineRoutes(instance: Instance): Hono {
  const machineIn = (c: Context): Machine => instance.machines.find(c.req.param("name") ?? "");

  /** Sends a call again if it was cut off, and its machine comes back soon. */
  async function repeatAfterCut(machine: Machine, ask: () => Promise<object>): Promise<object> {
    const { status } = machine;
    try {
      return await ask();
    } catch (error) {
      if (!hasCode(error, "machine_unreachable") || !error.details.cut_off) throw error;
      await instance.inbox.watch.until(() => machine.isConnected && machine.status !== status, {
        timeout: TIMES.comeBack,
        topics: [MACHINES],
      });
      return ask();
    }
  }

  async function forward(
    c: Context,
    pattern: string,
    { shape, folded, isRepeatable, deadlineFrom }: FarRoute,
  ): Promise<Response> {
    const machine = machineIn(c);
    const pathOf = (route: string): string =>
      route.replace(/:(\w+)/g, (_, name) => encodeURIComponent(c.req.param(name) ?? ""));
    const isFolded = z.stringbool().safeParse(c.req.query("fold")).data;
    const body = c.req.method === "POST" ? await c.req.bytes() : undefined;
    const { signal } = c.req.raw;
    const ask = (bytes: Uint8Array | undefined = body): Promise<object> =>
      machine.over((end) =>
        readJson(end, pathOf(pattern) + new URL(c.req.url).search, isFolded && folded || shape, {
          body: bytes,
          signal: bytes ? undefined : signal,
        })
      );
    async function askInTime(route: string): Promise<object> {
      const fields = fieldsOf(await readJsonBody(c));
      return answerInTime(
        () => machine.over((end) => readJson(end, pathOf(route), deadline, { signal })),
        // A deadline that the caller has brought is the earlier one.
        (given) => ask(new TextEncoder().encode(JSON.stringify({ ...given, ...fields }))),
      );
    }
    const answer =
      await (deadlineFrom ? askInTime(deadlineFrom) : isRepeatable ? repeatAfterCut(machine, ask) : ask());
    if (body) await Promise.race([machine.refresh(), sleep(TIMES.shown)]);
    addResumeCommands(instance.inbox.hosts, answer);
    return c.json(answer);
  }

  const routes = new Hono()
    .get("/", (c) => c.json(instance.machines.list))
    .post("/:name/retry", (c) => {
      machineIn(c).tryNow();
      return c.json({ ok: true });
    })
    .post("/:name/blobs", limitFile, async (c) => {
      const [machine, body] = [machineIn(c), await c.req.bytes()];
      return c.json(
        await machine.over((end) => readJson(end, "blobs", blob, { body, signal: c.req.raw.signal })),
      );
    })
    .get("/:name/blobs/:sha256", downloadPolicy, async (c) => {
      const bytes = await machineIn(c).over((end) => readFile(end, c.req.param("sha256"), c.req.raw.signal));
      return c.body(bytes, 200, DOWNLOAD_HEADERS);
    })
    .get("/:name/events", (c) => {
      const { link } = machineIn(c);
      return eventStream(instance, c, async (stream, signal) => {
        for await (const { event, data } of readEvents(link, cursorIn(c)?.toString(), signal)) {
          await stream.writeSSE({
            event,
            id: "seq" in data ? `${data.seq}` : undefined,
            data: JSON.stringify(data),
          });
        }
      });
    });
  for (const [name, route] of Object.entries(FAR_ROUTES)) {
    const [method = "", pattern = ""] = name.split(" /");
    routes.on(method, `/:name/${pattern}`, limitBody, (c) => forward(c, pattern, route));
  }
  return routes;
}
