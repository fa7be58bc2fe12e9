/**
 * Every route. The server's guards and checks, the forwarder to other machines and the typed client all follow from this table,
 * and docs/reference/routes.md is tested against it.
 */
import * as z from "zod";
import { taken, takeRequest, waitChanges, type WindowNews, windowReport } from "./attention/wire.ts";
import type { DeviceList, JoinedList, MachineList, NotifyState, Pairing } from "./machines/wire.ts";
import * as asked from "./requests.ts";
import { BASES } from "./review/bases.ts";
import { commandList, stepChanges } from "./sessions/report.ts";
import { startList } from "./sessions/starts.ts";
import { promptCard, session, sessionChanges } from "./sessions/wire.ts";
import { flag, id, listOf, sentence, text, whole } from "./values.ts";
import * as wire from "./wire.ts";

/**
 * - `anyone` needs no secret, and `agent` needs the token.
 * - `person` needs one of the person's keys. Such a route also works on a device, and on another machine.
 * - `joiner` is the same but for the pipe, since joining is not transitive.
 * - `local` is for this machine's own window and terminal alone.
 */
export type Who = "anyone" | "agent" | "person" | "joiner" | "local";

export interface Route {
  who: Who;
  /** Its path is not under /api/inbox. */
  atRoot?: boolean;
  query?: z.ZodObject;
  /** The JSON that a POST takes, by default no fields. The operation itself reads the `bytes` of a file, or a `raw` request. */
  body?: z.ZodObject | "bytes" | "raw";
  /** The JSON that it gives. For the others, the operation makes the response itself. */
  answer: z.ZodType<object> | "bytes" | "events" | "raw";
  /** Its answer with `?fold=true`, and with `?machines=true`. */
  folded?: z.ZodType<object>;
  joined?: z.ZodType<object>;
  /** Its idempotency key makes it safe to send again after a cut. */
  isRepeatable?: boolean;
  /** It must not take effect after its caller was told that it failed. This route gives the deadline that goes with it. */
  deadlineFrom?: "GET /prompts/:id/deadline";
}

/** An answer that never comes from another machine. Nothing checks it, so it has only a type. */
function unchecked<T extends object>(): z.ZodType<T> {
  return z.custom<T>();
}

const { name } = asked;
const { decision, draft, foldedThread, questions, reply, thread } = wire;
const ok = z.object({ ok: z.literal(true) });
const deleted = z.object({ deleted: listOf(id) });
const deviceList = unchecked<DeviceList>();

/** With `machines`, a list covers all machines. */
const listQuery = z.object({ machines: z.stringbool().optional() });
const searchQuery = listQuery.extend({ project: name.optional(), q: name.trim().optional() });
const threadQuery = z.object({
  fold: z.stringbool().optional(),
  keep: z.string().optional(),
  after: name.optional(),
  before: name.optional(),
});

export const ROUTES = {
  "GET /": { who: "anyone", atRoot: true, answer: "raw" },
  "GET /assets/:name": { who: "anyone", atRoot: true, answer: "raw" },
  "GET /health": { who: "anyone", query: z.object({ nonce: z.string().optional() }), answer: wire.health },
  "POST /sign-in": {
    who: "anyone",
    body: z.object({ code: name, name: name.optional(), key: name.optional() }),
    answer: z.object({ key: name }),
  },

  "GET /projects": {
    who: "person",
    query: listQuery,
    answer: z.object({ projects: listOf(wire.projectSummary) }),
  },
  "POST /projects/:id/delete": { who: "person", answer: deleted },
  "GET /threads": {
    who: "person",
    query: searchQuery.extend({
      /** Rows in each section. */
      limit: z.coerce.number().int().min(1).max(10_000).default(50),
      short_ids: z.stringbool().optional(),
      section: wire.sectionId.optional(),
      /** By `wait`, the waiting sections have the longest wait first. Everything else has the newest first. */
      order: z.enum(["newest", "wait"]).optional(),
      before: z.coerce.number().int().optional(),
    }),
    answer: wire.threadList,
    joined: unchecked<JoinedList>(),
  },
  "GET /threads/:id": {
    who: "person",
    query: threadQuery,
    answer: z.object({ cursor: whole, thread }),
    folded: z.object({ cursor: whole, thread: foldedThread }),
  },
  "GET /threads/:id/files/:file": { who: "person", answer: wire.fileHistory },
  "GET /threads/:id/files/:file/since": { who: "person", answer: z.object({ diff: text }) },
  "GET /threads/:id/files/:file/text": {
    who: "person",
    query: z.object({ path: asked.path }),
    answer: z.object({ text }),
  },
  "POST /threads/:id/seen": {
    who: "person",
    body: z.object({ seq: z.int() }),
    answer: z.object({ seen_seq: whole }),
  },
  "POST /threads/:id/draft": {
    who: "person",
    body: asked.draftRequest,
    answer: z.object({ draft, cursor: whole }),
  },
  "POST /threads/:id/delete": { who: "person", answer: deleted },
  "POST /messages/:id/picks": {
    who: "person",
    body: asked.picksRequest,
    answer: z.object({ message_id: id, questions, cursor: whole }),
  },
  "POST /messages/:id/reply": {
    who: "person",
    body: asked.sendRequest,
    answer: wire.sendResult,
    isRepeatable: true,
  },
  "POST /messages/:id/resend": { who: "person", body: asked.resendRequest, answer: z.object({ reply }) },
  "POST /messages/:id/resolve": {
    who: "person",
    query: threadQuery,
    body: asked.resolveRequest,
    answer: z.object({ thread }),
    folded: z.object({ thread: foldedThread }),
  },

  "GET /sessions": { who: "person", query: listQuery, answer: z.object({ sessions: listOf(session) }) },
  "GET /sessions/changes": {
    who: "person",
    query: listQuery.extend({ after: name.optional() }),
    answer: sessionChanges,
  },
  "POST /sessions/:id/message": {
    who: "person",
    body: asked.writeFirstRequest,
    answer: z.object({ reply }),
    isRepeatable: true,
  },
  "POST /sessions/:id/dismiss": { who: "person", body: asked.turnRequest, answer: ok },
  "POST /sessions/:id/jump": { who: "person", answer: ok },
  "GET /sessions/:id/steps": {
    who: "person",
    query: z.object({ after: name.optional() }),
    answer: z.object(stepChanges.shape),
  },
  "POST /sessions/:id/interrupt": { who: "person", body: asked.turnRequest, answer: ok },
  "GET /sessions/:id/commands": { who: "person", answer: z.object(commandList.shape) },
  "POST /sessions/:id/commands": { who: "person", body: asked.commandRequest, answer: ok },
  "POST /sessions/:id/changes": {
    who: "person",
    body: asked.changesRequest,
    answer: z.object({
      attachment: wire.attachment.nullable(),
      base: z.enum(BASES),
      warnings: listOf(sentence),
    }),
  },
  "GET /starts": { who: "person", answer: startList },
  "POST /starts/:id/cancel": { who: "person", answer: ok },
  "POST /sessions": {
    who: "person",
    body: asked.startRequest,
    answer: z.object({ thread_id: id }),
    isRepeatable: true,
  },
  "POST /threads/:id/resume": { who: "person", answer: ok },
  "GET /prompts/:id": { who: "person", answer: promptCard },
  "GET /prompts/:id/deadline": { who: "person", answer: z.object({ expires: whole }) },
  "POST /prompts/:id/answer": {
    who: "person",
    body: asked.promptAnswerRequest,
    answer: ok.extend({ confirmed: flag }),
    deadlineFrom: "GET /prompts/:id/deadline",
  },

  "GET /decisions": {
    who: "person",
    query: searchQuery.extend({ limit: z.coerce.number().int().min(0).optional() }),
    answer: wire.decisionList,
  },
  "POST /decisions": {
    who: "person",
    body: z.object({ project: name, text: z.string() }),
    answer: z.object({ decision }),
  },
  "POST /decisions/:id": {
    who: "person",
    body: z.object({ text: z.string() }),
    answer: z.object({ decision }),
  },
  "POST /decisions/:id/delete": { who: "person", answer: ok },

  "GET /events": { who: "person", answer: "events" },
  "POST /blobs": { who: "person", body: "bytes", answer: wire.blob },
  "GET /blobs/:sha256": { who: "person", answer: "bytes" },
  "GET /settings": { who: "person", answer: asked.settings },
  "POST /settings": { who: "person", body: asked.settingsRequest, answer: asked.settings },
  "POST /restart": { who: "person", answer: ok },
  "POST /notice/dismiss": { who: "person", answer: ok },
  "GET /waits": { who: "person", query: z.object({ after: name.optional() }), answer: waitChanges },
  "POST /waits/take": { who: "person", body: takeRequest, answer: taken },

  "POST /windows/:id": { who: "joiner", body: windowReport, answer: unchecked<WindowNews>() },
  "GET /machines": { who: "joiner", answer: unchecked<MachineList>() },
  "POST /machines/:name/retry": { who: "joiner", answer: ok },

  "POST /sign-in-codes": { who: "local", answer: z.object({ code: name }) },
  "GET /devices": { who: "local", answer: deviceList },
  "POST /devices/pair": {
    who: "local",
    body: z.object({ url: name, port: z.int().min(1).max(65535).optional() }),
    answer: unchecked<Pairing>(),
  },
  "POST /devices/revoke": { who: "local", answer: deviceList },
  "POST /devices/:id/revoke": { who: "local", answer: deviceList },
  "POST /keys/revoke": { who: "local", answer: deviceList },
  "GET /terminals/:id": { who: "local", answer: z.object({ terminal: id }) },
  "GET /notify": { who: "local", answer: unchecked<NotifyState>() },
  "POST /notify/test": {
    who: "local",
    body: z.object({ outlet: z.enum(["desktop", "command"]) }),
    answer: z.object({ failure: text.nullable() }),
  },

  "POST /mcp": { who: "agent", atRoot: true, body: "raw", answer: "raw" },
  "POST /control/stop": { who: "agent", body: z.object({ restart: flag.optional() }), answer: ok },
  "POST /bridge/blobs": { who: "agent", body: "bytes", answer: wire.blob },
} as const satisfies Record<`${"GET" | "POST"} /${string}`, Route>;

type Routes = typeof ROUTES;
export type RouteName = keyof Routes;

/** The names of the parameters in a route's path. */
export type ParamOf<Name> = Name extends `${string}:${infer Param}/${infer Rest}` ? Param | ParamOf<Rest>
  : Name extends `${string}:${infer Param}` ? Param
  : never;

/** One field of a route's entry as its schema reads it, or `Else` where the entry has no such schema. */
export type Read<Name extends RouteName, Field extends keyof Route, Else = unknown> = Routes[Name] extends
  Record<Field, infer Schema extends z.ZodType> ? z.output<Schema> : Else;

/** A route's body as a caller writes it. */
export type Written<Name extends RouteName> = Routes[Name] extends { body: infer Schema extends z.ZodType }
  ? { body: z.input<Schema> }
  : { body?: never };
