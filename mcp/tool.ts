/** What the tools share: who calls, and how input is read. */
import { isAbsolute, resolve } from "node:path";
import * as z from "zod";
import type { Handed, ShimFacts } from "../core/connection.ts";
import { invalid } from "../core/errors.ts";
import { parseInput } from "../core/input.ts";
import type { ThreadState } from "../core/thread/state.ts";
import type { Outcome } from "../core/tools/call.ts";
import { CALLER_FIELDS, type Field, type ToolSpec } from "../core/tools/specs.ts";
import { tidyInput } from "../core/tools/tidy_input.ts";
import type { Agent, Answer, Question } from "../core/wire.ts";
import type { Way } from "../inbox/delivery/hand_over.ts";
import type { Inbox } from "../inbox/inbox.ts";
import { anonymousSession } from "../inbox/sessions/anonymous.ts";
import { GRACE } from "../inbox/sessions/presence.ts";
import { findPost, findThread, threadOf } from "../inbox/threads/find.ts";

/** The Inbox that a tool works on, and how the call came to it. */
export interface Call {
  inbox: Inbox;
  url: string;
  way: Way;
  /** Undefined for a client that calls `/mcp` directly. */
  shim: ShimFacts | undefined;
  signal: AbortSignal;
}

export interface Context extends Call {
  /** Its session is undefined for a direct caller that names none. */
  caller: Omit<Agent, "session"> & { session?: string };
  /** The caller's identity in a thread. Asking for it also marks the session as present. */
  agentIn(threadId: string | undefined): Agent;
  /** The caller's project. */
  root(): string;
}

/** An outcome, and the replies in it that the caller has to confirm. */
export interface Served extends Outcome {
  handed?: Handed[];
}

export interface Tool {
  name: string;
  run(input: Record<string, unknown>, call: Call): Promise<Served>;
}

type ValueOf<F extends Field> = F extends { enum: readonly (infer Value)[] } ? Value
  : { string: string; integer: number; number: number; boolean: boolean; array: string[] }[F["type"]];

/** The input that a tool's spec describes. */
export type InputOf<Spec extends ToolSpec> =
  & { [Key in keyof Spec["fields"]]?: ValueOf<Spec["fields"][Key]> }
  & { [Key in Spec["required"][number]]: ValueOf<Spec["fields"][Key]> };

function schemaOf<Input>(fields: Record<string, Field>, required: readonly string[]): z.ZodType<Input> {
  const schema = { type: "object", properties: fields, required };
  return z.fromJSONSchema(schema as z.core.JSONSchema.JSONSchema) as z.ZodType<Input>;
}

const callerSchema = schemaOf<Partial<Record<keyof typeof CALLER_FIELDS, string>>>(CALLER_FIELDS, []);

function contextOf(call: Call, given: Record<string, unknown>): Context {
  const { project_path, agent_session, agent_name = "agent", agent_host = null } = parseInput(
    callerSchema,
    given,
  );
  const caller = { session: agent_session, name: agent_name, host: agent_host };
  const { inbox: { presence }, way } = call;
  // A connection keeps its own sessions present.
  const keepPresent = (session: string): void => {
    if (way.kind === "direct") presence.linger(session, GRACE.direct);
  };
  if (agent_session) keepPresent(agent_session);
  return {
    ...call,
    caller,
    agentIn(threadId) {
      const session = agent_session ?? (threadId && anonymousSession(threadId));
      if (!session) {
        throw invalid(
          "thread_id",
          "Without agent_session, the Inbox knows you only by your thread. Pass thread_id.",
        );
      }
      keepPresent(session);
      return { ...caller, session };
    },
    root() {
      if (project_path && isAbsolute(project_path)) return resolve("/", project_path);
      throw invalid("project_path", "Pass project_path, the absolute path of the project's top folder.");
    },
  };
}

function withWarnings(served: Served, warnings: string[]): Served {
  if (!warnings.length) return served;
  const { data, text: [summary = "", ...rest] } = served;
  return {
    ...served,
    data: { ...data, warnings: [...warnings, ...data.warnings as string[] ?? []] },
    text: [[summary, ...warnings.map((warning) => `Warning: ${warning}`)].join("\n"), ...rest],
  };
}

export function defineTool<Spec extends ToolSpec>(
  spec: Spec,
  run: (input: InputOf<Spec>, context: Context) => Served | Promise<Served>,
): Tool {
  const { name, fields, required } = spec;
  const schema = schemaOf<InputOf<Spec>>(fields, required);
  return {
    name,
    async run(given, call) {
      const tidied = tidyInput(spec, given);
      const warnings = [...call.shim?.warnings ?? [], ...tidied.warnings];
      const input = parseInput(
        schema,
        tidied.input,
        [...warnings, `${name} takes ${Object.keys(fields).join(", ")}.`].join(" "),
      );
      // The warnings count against the host's limit on a result's size.
      const limit = call.shim?.limit && {
        bytes: call.shim.limit.bytes - warnings.join("").length * 3,
        lines: call.shim.limit.lines && call.shim.limit.lines - warnings.length,
      };
      const shim = call.shim && { ...call.shim, limit };
      return withWarnings(await run(input, contextOf({ ...call, shim }, tidied.input)), warnings);
    },
  };
}

/** The thread that a call names, if it names one. */
export function namedThread(
  inbox: Inbox,
  input: { thread_id?: string; message_id?: string },
): ThreadState | undefined {
  if (input.thread_id) return findThread(inbox, input.thread_id);
  return input.message_id ? threadOf(inbox, findPost(inbox, input.message_id)) : undefined;
}

/** A question as an agent sees it: short, and without a pick that the person has not sent. */
export function briefQuestion(
  { key, message_id, position, kind, prompt, state, answer }: Question,
): Pick<Question, "key" | "message_id" | "position" | "kind" | "prompt" | "state"> & {
  answer: Answer | null;
} {
  return { key, message_id, position, kind, prompt, state, answer: state === "sent" ? answer : null };
}

/** The exact call that waits on a thread. */
export function waitCall(threadId: string | undefined, cursor?: number): string {
  return `wait_for_reply ${JSON.stringify({ thread_id: threadId, cursor })}`;
}
