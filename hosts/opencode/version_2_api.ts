/** The part of OpenCode 2's plugin API that Inbox uses. */
import type { HostCommand } from "../../agent/delivery/protocol.ts";
import type { SessionInfo } from "./sessions.ts";
import type { Tokens } from "./tokens.ts";
import type { ToolInput } from "./tool_calls.ts";
import type { CallId, Form, Permissions } from "./version_2_dialogs.ts";

export interface ModelRef {
  id: string;
  providerID: string;
}

interface Tool {
  name: string;
  description: string;
  input: object;
  options: { codemode: boolean };
  execute(input: object, context: { sessionID: string; signal?: AbortSignal }): Promise<{ content: string }>;
}

export interface Prompt {
  sessionID: string;
  messageID: string;
  /** The terminal always lists the agents that a prompt mentions. `opencode run`, a schedule and a wake give no list. */
  prompt: { text: string; agents?: unknown[] };
}

export interface ModelRequest {
  sessionID: string;
  system: { type: "text"; text: string }[];
}

export interface Execution extends CallId {
  sessionID: string;
  tool: string;
  /** OpenCode drops from this the arguments that the tool does not take. */
  input: ToolInput;
}

export interface Event {
  id: string;
  type: string;
  location?: { directory: string };
  data?: {
    sessionID?: string;
    id?: string;
    requestID?: string;
    title?: string;
    text?: string;
    form?: Form;
    location?: { directory: string };
    assistantMessageID?: string;
    ordinal?: number;
    inboxID?: string;
    item?: { type: string };
    error?: { message: string; retryAfterMs?: number };
    reason?: string;
    reply?: string;
    name?: string;
    input?: unknown;
    content?: { text?: string }[];
    model?: ModelRef;
    tokens?: Tokens;
    /** In dollars. */
    cost?: number;
  };
}

export interface Context {
  location: { directory: string };
  tool: {
    transform(edit: (editor: { add(tool: Tool): void }) => void): Promise<unknown>;
    hook(name: "execute.before" | "execute.after", hook: (call: Execution) => unknown): Promise<unknown>;
  };
  event: { subscribe(options: { signal: AbortSignal }): AsyncIterable<Event> };
  command: { list(): Promise<{ data: HostCommand[] }> };
  model: { list(): Promise<{ data: (ModelRef & { limit: { context: number } })[] }> };
  permission?: Partial<Permissions>;
  rpc: { register(definition: object, handlers: object): Promise<unknown> };
  /** Version 1 calls `setup` too, without this. */
  session?: {
    get(
      request: { sessionID: string },
    ): Promise<SessionInfo & { location?: { directory: string }; time?: { viewed?: number } }>;
    context(request: { sessionID: string }): Promise<{ id: string; type: string; text?: string }[]>;
    prompt(
      request: { sessionID: string; id: string; text: string; delivery: "queue" | "steer" },
    ): Promise<unknown>;
    interrupt(request: { sessionID: string }): Promise<unknown>;
    command(request: { sessionID: string; name: string; text: string }): Promise<unknown>;
    compact(request: { sessionID: string }): Promise<unknown>;
    hook(
      name: "prompt",
      hook: (prompt: Prompt) => unknown,
    ): Promise<unknown>;
    hook(name: "context", hook: (request: ModelRequest) => unknown): Promise<unknown>;
  };
}
