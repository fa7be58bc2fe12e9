/** Calls a route on another machine. No header, status or byte of that machine's is passed on unchecked. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import * as z from "zod";
import { pathOf } from "../../core/client.ts";
import { hasCode } from "../../core/errors.ts";
import { fieldsOf } from "../../core/input.ts";
import { LIMITS, tooLargeFile } from "../../core/limits.ts";
import { answerInTime } from "../../core/machines/answer_in_time.ts";
import { type Route, type RouteName, ROUTES } from "../../core/routes.ts";
import { readJsonBody } from "../body.ts";
import { cursorIn, eventStream } from "../event_stream.ts";
import { DOWNLOAD_HEADERS } from "../headers.ts";
import type { Instance } from "../instance.ts";
import { askFar, readEvents, readFile, readJson } from "./far_calls.ts";
import type { Machine } from "./machine.ts";
import { MACHINES } from "./machines.ts";
import { addResumeCommands } from "./resume_commands.ts";

/** In milliseconds: how long a Send that was cut off waits for its machine, and a write for the lists to show it. */
const TIMES = { comeBack: 8_000, shown: 2_000 };

export const limitFile: MiddlewareHandler = bodyLimit({
  maxSize: LIMITS.attachmentBytes,
  onError() {
    throw tooLargeFile("The file");
  },
});

/** Sends a call again if it was cut off, and its machine comes back soon. */
async function repeatAfterCut(
  { inbox }: Instance,
  machine: Machine,
  ask: () => Promise<object>,
): Promise<object> {
  const { status } = machine;
  try {
    return await ask();
  } catch (error) {
    if (!hasCode(error, "machine_unreachable") || !error.details.cut_off) throw error;
    await inbox.watch.until(() => machine.isConnected && machine.status !== status, {
      timeout: TIMES.comeBack,
      topics: [MACHINES],
    });
    return ask();
  }
}

function forwardEvents(instance: Instance, { link }: Machine, c: Context): Response {
  return eventStream(instance, c, async (stream, signal) => {
    for await (const { event, data } of readEvents(link, cursorIn(c)?.toString(), signal)) {
      await stream.writeSSE({
        event,
        id: "seq" in data ? `${data.seq}` : undefined,
        data: JSON.stringify(data),
      });
    }
  });
}

export async function forward(instance: Instance, name: RouteName, c: Context): Promise<Response> {
  const route: Route = ROUTES[name];
  const [params, { signal }] = [c.req.param() as Record<string, string>, c.req.raw];
  const machine = instance.machines.find(params.name!);
  if (route.answer === "events") return forwardEvents(instance, machine, c);
  if (typeof route.answer === "string") {
    return c.body(await machine.over((end) => readFile(end, params.sha256!, signal)), 200, DOWNLOAD_HEADERS);
  }
  const shape = z.stringbool().safeParse(c.req.query("fold")).data && route.folded || route.answer;
  const path = pathOf(name, params) + new URL(c.req.url).search;
  const isWrite = c.req.method === "POST" && route.body !== "bytes";
  const given = c.req.method === "POST" ? await c.req.bytes() : undefined;
  // A write goes on when its caller leaves.
  const ask = (body: Uint8Array | undefined = given): Promise<object> =>
    machine.over((end) => readJson(end, path, shape, { body, signal: isWrite ? undefined : signal }));
  async function askInTime(from: NonNullable<Route["deadlineFrom"]>): Promise<object> {
    const fields = fieldsOf(await readJsonBody(c));
    return answerInTime(
      () => machine.over((end) => askFar(end, from, { params, signal })),
      // A deadline that the caller has brought is the earlier one.
      (deadline) => ask(new TextEncoder().encode(JSON.stringify({ ...deadline, ...fields }))),
    );
  }
  const answer =
    await (route.deadlineFrom
      ? askInTime(route.deadlineFrom)
      : route.isRepeatable
      ? repeatAfterCut(instance, machine, ask)
      : ask());
  if (isWrite) await Promise.race([machine.refresh(), sleep(TIMES.shown)]);
  addResumeCommands(instance.inbox.hosts, answer);
  return c.json(answer);
}
