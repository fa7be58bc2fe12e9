/** What the four tools share: who calls, how input is read, and the shape of a result. */
// @ts-types="@modelcontextprotocol/sdk/types"
import type { Tool as Listing } from "@modelcontextprotocol/sdk/types.js";
import { isAbsolute, resolve } from "node:path";
import * as z from "zod";
import { name, path, uploads } from "../core/requests.ts";
import { invalid } from "../core/errors.ts";
import { fieldsOf, loosely, parseInput } from "../core/input.ts";
import { HANDED_META, SHIM_META, type ShimFacts, type ToolResult } from "../core/tools/call.ts";
import type { Agent, Answer, Question } from "../core/wire.ts";
import { deliveriesOf } from "../inbox/delivery/steps.ts";
import type { Inbox } from "../inbox/inbox.ts";
import { findPost, findThread, threadOf } from "../inbox/threads/find.ts";
import type { ThreadState } from "../core/thread/state.ts";

const CALLER = {
  project_path: path.optional().describe("Default: working folder"),
  agent_session: name.optional().describe("Leave out"),
  agent_name: name.optional(),
  agent_host: name.optional(),
};
const callerSchema = z.object(CALLER);

const shimFacts: z.ZodType<ShimFacts | undefined> = z.object({
  worktree: path.optional(),
  branch: name.nullish(),
  wakes: z.boolean(),
  attachments: uploads,
}).optional();

/** The Inbox that a tool works on. */
export interface Served {
  inbox: Inbox;
  url: string;
}

export interface Context extends Served {
  agent: Agent;
  /** The caller's project. */
  root(): string;
  /** Undefined for a client that calls `/mcp` directly. */
  shim: ShimFacts | undefined;
  signal: AbortSignal;
}

/** A success. The data and the text each have to be complete, since a host shows its model only one. */
export interface Outcome {
  data: Record<string, unknown>;
  /** Paragraphs, the first a one-line summary. */
  text: string[];
  next: string;
  /** The replies that it holds whole. */
  replies?: string[];
  images?: ToolResult["content"];
}

export interface Tool {
  listing: Listing;
  call(
    served: Served,
    input: Record<string, unknown>,
    meta: unknown,
    signal: AbortSignal,
  ): Promise<ToolResult>;
}

interface Definition<Shape extends z.ZodRawShape>
  extends Pick<Listing, "name" | "description" | "annotations"> {
  input: Shape;
  run(input: z.infer<z.ZodObject<Shape>>, context: Context): Outcome | Promise<Outcome>;
}

/** A schema with only what a model needs, since every model request pays for it. */
function plain({ type, description, enum: values, items }: Record<string, unknown>): object {
  return { type, description, enum: values, items: items && plain(fieldsOf(items)) };
}

function toResult(
  { data, text, next, replies = [], images = [] }: Outcome,
  { inbox, agent, shim }: Context,
): ToolResult {
  const handed = replies.filter((id) =>
    deliveriesOf(inbox, id, agent.session).some(({ state }) => state !== "delivered")
  );
  for (const id of handed) inbox.presence.handed(agent.session, id);
  return {
    content: [{ type: "text", text: [...text, next].filter(Boolean).join("\n\n") }, ...images],
    structuredContent: { ...data, next },
    ...(shim && { _meta: { [HANDED_META]: handed } }),
  };
}

export function defineTool<Shape extends z.ZodRawShape>(
  { input, run, annotations, ...about }: Definition<Shape>,
): Tool {
  const schema = z.strictObject(input);
  const { properties = {}, required } = z.toJSONSchema(z.object({ ...input, ...CALLER }));
  const advice = `${about.name} takes ${Object.keys(input).join(", ")}.`;
  return {
    listing: {
      ...about,
      inputSchema: {
        type: "object",
        properties: Object.fromEntries(
          Object.entries(properties).map(([key, each]) => [key, plain(fieldsOf(each))]),
        ),
        required,
      },
      annotations: { ...annotations, openWorldHint: false },
      // Claude Code otherwise hides the tool behind its tool search.
      _meta: { "anthropic/alwaysLoad": true },
    },
    async call(served, given, meta, signal) {
      const entries = Object.entries(given)
        .map(([key, value]) => [key, loosely(value, fieldsOf(properties[key]).type)] as const)
        .filter(([, value]) => value !== undefined);
      const who = parseInput(callerSchema, Object.fromEntries(entries));
      const parsed = parseInput(
        schema,
        Object.fromEntries(entries.filter(([key]) => !Object.hasOwn(CALLER, key))),
        advice,
      );
      const shim = parseInput(shimFacts, fieldsOf(meta)[SHIM_META]);
      const agent = {
        session: who.agent_session ?? "anonymous",
        name: who.agent_name ?? "agent",
        host: who.agent_host ?? null,
      };
      const root = (): string => {
        if (who.project_path && isAbsolute(who.project_path)) return resolve("/", who.project_path);
        throw invalid("project_path", "Pass project_path, the absolute path of the project's top folder.");
      };
      served.inbox.presence.called(agent.session, {
        connected: shim !== undefined,
        wakes: shim?.wakes ?? false,
      });
      const context = { ...served, agent, root, shim, signal };
      return toResult(await run(parsed, context), context);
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

export function threadUrl(base: string, threadId: string): string {
  return `${base}/#thread=${threadId}`;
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
