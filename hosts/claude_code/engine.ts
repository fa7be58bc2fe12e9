/**
 * The part of Claude Code's mod API that Inbox uses. Claude Code reads a mod's source before it loads it, and lets `$`
 * be passed only to top-level functions.
 */
import { textOf } from "../../core/input.ts";
import type { ToolSpec } from "../shim_client.ts";

export interface Described {
  name: string;
  description: string;
}

export interface Command extends Described {
  source: "builtin" | "plugin" | "user" | "mcp";
}

export interface RateLimit {
  kind: string;
  percentUsed: number;
  resetsAt?: string;
}

export interface Engine {
  clock: {
    sleep(milliseconds: number): Promise<void>;
    after(milliseconds: number, run: () => unknown): void;
    every(milliseconds: number, run: () => unknown): void;
  };
  command: {
    list(): Promise<Command[]>;
    run(request: { command: string; args: string }): Promise<unknown>;
  };
  env: { get(name: string): Promise<string | undefined> };
  fs: {
    exists(path: string): Promise<boolean>;
    read(path: string): Promise<string>;
    stat(path: string, options: { resolve: true }): Promise<{ realPath?: string }>;
  };
  prompt: { submit(prompt: { text: string; asUser: true; wait?: false }): Promise<{ drop?: string }> };
  tool: {
    register(tool: ToolSpec & { isDeferred: boolean }): Promise<{ tool: string }>;
    list(): Promise<Described[]>;
    check(query: { tool: string; input: Fields }): Promise<Verdict>;
  };
  turn: { abort(request: { turnId: string }): Promise<void> };
  settings: {
    read(): Promise<
      {
        disableAutoMode?: string;
        permissions?: { disableAutoMode?: string };
        sandbox?: { enabled?: boolean; excludedCommands?: string[] };
      }
    >;
  };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    root(): Promise<string>;
    info(): Promise<{ transcriptPath: string; state?: { status: string } }>;
    model(): Promise<string>;
    usage(): Promise<
      { context: { tokens?: number; window: number }; rateLimits: RateLimit[]; cost?: { usd: number } }
    >;
    messages(): Promise<{ role: string; text: string }[]>;
  };
  process: {
    run(
      argv: string[],
      init: { env: Record<string, string>; stdin: string; timeoutMs: number },
    ): Promise<unknown>;
    open(request: { argv: string[]; env: Record<string, string> }): Promise<{ token: unknown }>;
    send(request: { token: unknown; text: string }): Promise<void>;
    read(request: { token: unknown }): Promise<{ stream?: string; text?: string; exit?: object }>;
    end(request: { token: unknown }): Promise<void>;
  };
}

export type Fields = Record<string, unknown>;

/** A field of a tool's input that has to be text. */
export function text(value: unknown): string {
  if (typeof value !== "string") throw new TypeError("A field is not text.");
  return value;
}

/** The result of `tool.check`: whether a call may run, and who or what says so. */
export interface Verdict {
  decision?: string;
  reason?: string;
  rule?: string;
  hook?: string;
  plugin?: string;
  setting?: string;
  ceiling?: string;
}

/** A change of permissions that Claude Code suggests with a request. */
export interface Suggestion {
  type: string;
  behavior?: string;
  rules?: { toolName: string; ruleContent?: string }[];
  mode?: string;
}

/** Any hook's input. That of `tool.call` and `tool.run` has the tool's arguments among its own fields. */
export interface Event extends Fields {
  tool?: string;
  tool_use_id?: string;
  agentId?: string;
  origin?: { kind: string; name?: string };
  command?: unknown;
  context?: string[];
  sessionId?: string;
  reason?: string;
  isInteractive?: boolean;
  text?: string;
  turnId?: string;
  answer?: string;
  refusal?: { explanation: string | null };
  error?: string;
  last_assistant_message?: string;
  background_tasks?: { type: string }[];
  trigger?: string;
  status?: string;
  waitingFor?: string;
  session_id?: string;
  session_title?: string;
  agent_id?: string;
  cwd?: string;
  mcp_server?: Fields;
  tool_name?: string;
  tool_input?: Fields;
  input?: unknown;
  permission_mode?: string;
  permission_suggestions?: Suggestion[];
  uuid?: string;
  message?: { content: { text?: string }[] };
}

/** The tool's own arguments in the input of `tool.call`. */
export function argumentsOf(event: Event): Fields {
  const { tool: _tool, tool_use_id: _id, agentId: _agent, requestMeta: _meta, consent: _consent, ...input } =
    event;
  return input;
}

export type Next = ((event: Event) => Promise<Fields>) & { signal: AbortSignal };
type Hook = ($: Engine, event: Event, next: Next) => Promise<unknown>;

export interface On {
  (name: string, hook: Hook): void;
  (name: string, matcher: Fields, hook: Hook): void;
}

/** The file that a tool call is about. A field that the tool does not read must not stand in for it. */
export function fileOf(tool: string, input: Fields): string | undefined {
  return textOf(tool === "NotebookEdit" ? input.notebook_path : input.file_path);
}
