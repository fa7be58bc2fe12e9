/** What a shim and the server say to each other on their one connection. The shim imports only the types. */
import * as z from "zod";
import { type Attempt, REPORTED_STEPS } from "./delivery/machine.ts";
import { LIMITS } from "./limits.ts";
import { name, path, scriptQuestion, uploads } from "./requests.ts";
import type { MethodsOf } from "./rpc/checked.ts";
import { HOST_OUTCOMES, sessionFacts, sessionReport, type ShimMethods } from "./sessions/report.ts";
import type { ToolResult } from "./tools/call.ts";
import type { Answer, Blob, Share } from "./wire.ts";

/** What only a process on the agent's side can know of a call. */
const shimFacts = z.object({
  worktree: path.optional(),
  branch: name.nullish(),
  /** A courier will put the reply into this session. */
  wakes: z.boolean(),
  /** The host has said that the session outlasts its turn. Otherwise it may be a one-shot run. */
  lasting: z.boolean().optional(),
  /** The files of a message, already uploaded. */
  attachments: uploads,
  /** A script's question. The body then only repeats it as text. */
  question: scriptQuestion.optional(),
  /** What the shim has left out of the input. */
  warnings: z.array(name).max(20).optional(),
  limit: z.object({ bytes: z.int().min(1), lines: z.int().min(1).optional() }).optional(),
  /** An earlier try at this call was cut off. */
  retried: z.boolean().optional(),
});
export type ShimFacts = z.infer<typeof shimFacts>;

/** What a process can do for a session that it has open. */
const membership = z.object({
  /** It can put a reply into the session. */
  wakes: z.boolean(),
  /** It is a script, which takes only the replies to its own message. */
  ownOnly: z.boolean().optional(),
  /** Why it cannot wake the session just now. */
  fault: z.string().optional(),
});
export type Membership = z.infer<typeof membership>;

const attempt = z.object({ session: name, reply_id: name, attempt: z.int() });

/** A reply in a tool's result. `taken` is false for one that is marked as a repeat, which needs no claim. */
export interface Handed extends Attempt {
  taken: boolean;
}

const report = attempt.extend({
  step: z.enum(REPORTED_STEPS),
  /** For a `retract`: whether the cancelled result had handed the reply over as new. */
  taken: z.boolean().optional(),
});
export type Report = z.infer<typeof report>;

const body = z.string().max(LIMITS.textBytes);

/** What a shim has its session's conversation store. */
const turnNews = z.object({
  facts: sessionFacts,
  event: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("start"), id: name, typed: body.optional() }),
    z.object({
      kind: z.literal("end"),
      id: name,
      outcome: z.enum(HOST_OUTCOMES),
      words: body,
      error: z.string().max(LIMITS.turnError).optional(),
      resetsAt: name.optional(),
      continues: z.boolean().optional(),
    }),
    z.object({ kind: z.literal("quit") }),
  ]),
});
export type TurnNews = z.infer<typeof turnNews>;

/** A reply as a courier puts it into a session. */
export interface Wake {
  reply_id: string;
  attempt: number;
  text: string;
  /** The session gets another part of the same reply, so the id in its transcript does not show that it has this one. */
  sharesId?: boolean;
}

export interface SentInThread {
  /** Each agent's message, with the answers that its questions have been sent. */
  messages: { message_id: string; session: string; answers: Answer[] }[];
  /** The replies to the session that asks, each with only what is for that session. */
  replies: (Share & { message_id: string })[];
}

/** The methods that a shim calls, by their params. */
export const SERVER_PARAMS = {
  call: z.object({ name: z.string(), input: z.record(z.string(), z.unknown()), facts: shimFacts }),
  /** Sent again whenever the membership changes. */
  join: membership.extend({ session: name }),
  /**
   * Sent again whenever any of it changes, and answered once it is listed. It holds until the session is left, or the connection
   * ends. `clock` is when it was sent, by the clock of its `began`.
   */
  describe: z.object({ report: sessionReport, clock: z.number() }),
  /** It is answered once it is stored, which on a full disk may be much later. A repeat is stored once. */
  turn: turnNews,
  /** Stores a diff that git has made. The bytes are in Base64. */
  diff: z.object({
    patch: z.base64(),
    /** The commit that it starts from. */
    base: name,
    /** Changed files as they were before, by their paths in the diff. */
    before: z.array(z.tuple([path, z.base64()])),
  }),
  leave: z.object({ session: name }),
  /** The courier holds these claims. It gets the wakes that are still due. */
  take: z.object({ attempts: z.array(attempt) }),
  /** The caller cannot write to claims, so the server spends these for it. True if nobody had had any of them. */
  spend: z.object({ attempts: z.array(attempt) }),
  /** Its answer's `saved` is false while the server's disk is full, and it only remembers. */
  report,
  /** For a script, which needs a reply's parts and not its text. Reading them delivers nothing. */
  sent: z.object({ thread_id: name, session: name }),
  log: z.object({ text: z.string() }),
};

export type ServerMethods = MethodsOf<
  typeof SERVER_PARAMS,
  { call: Called; diff: Blob; take: Wake[]; spend: boolean; report: { saved: boolean }; sent: SentInThread }
>;

/** The methods that the server calls on a shim. */
export interface ConnectedShim extends ShimMethods {
  due: [Due, void];
}

export interface Called {
  result: ToolResult;
  handed: Handed[];
}

/** The server's notification `due`, sent to a session's couriers whenever it changes. */
export interface Due {
  session: string;
  /** Oldest first. */
  attempts: Attempt[];
  /** Another process can wake the session too, so the lease has to be kept up. */
  shared: boolean;
  /** The person wants one of them in the running turn. */
  now?: boolean;
}
