/** Reads request bodies. */
import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import * as z from "zod";
import { InboxError, invalid } from "../core/errors.ts";
import { fieldsOf, parseInput } from "../core/input.ts";
import { LIMITS, mebibytes, tooLarge } from "../core/limits.ts";
import type { Instance } from "./instance.ts";

const NO_FIELDS = z.object({});

export const limitBody: MiddlewareHandler = bodyLimit({
  maxSize: LIMITS.requestBytes,
  onError() {
    throw tooLarge("The request", mebibytes(LIMITS.requestBytes));
  },
});

/** The JSON body, unchecked. None counts as `{}`. */
export async function readJsonBody(c: Context): Promise<unknown> {
  try {
    return JSON.parse(await c.req.text() || "{}");
  } catch {
    throw invalid("body", "The request's body is not JSON.");
  }
}

/** The JSON body, as its schema reads it. One that names an earlier server's session is refused. */
export async function readBody(
  { registry }: Instance,
  c: Context,
  schema: z.ZodType = NO_FIELDS,
): Promise<unknown> {
  const json = await readJsonBody(c);
  const { serverSession } = fieldsOf(json);
  if (serverSession != null && serverSession !== registry.serverSession) {
    throw new InboxError("session_mismatch", "The Inbox has restarted. Read its state again, then retry.", {
      serverSession: registry.serverSession,
    });
  }
  return parseInput(schema, json);
}
