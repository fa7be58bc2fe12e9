/**
 * The part of Claude Code's mod API that Inbox uses. Claude Code reads a mod's source before it loads it, and lets `$`
 * be passed only to top-level functions.
 */
import type { ToolSpec } from "../shim_client.ts";

export interface Engine {
  clock: {
    sleep(milliseconds: number): Promise<void>;
    after(milliseconds: number, run: () => unknown): void;
  };
  env: { get(name: string): Promise<string | undefined> };
  fs: { exists(path: string): Promise<boolean>; read(path: string): Promise<string> };
  prompt: { submit(prompt: { text: string; asUser: true; wait?: false }): Promise<{ drop?: string }> };
  tool: { register(tool: ToolSpec & { isDeferred: boolean }): Promise<{ tool: string }> };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    messages(): Promise<{ role: string; text: string }[]>;
  };
  process: {
    open(request: { argv: string[]; env: Record<string, string> }): Promise<{ token: unknown }>;
    send(request: { token: unknown; text: string }): Promise<void>;
    read(request: { token: unknown }): Promise<{ stream?: string; text?: string; exit?: object }>;
    end(request: { token: unknown }): Promise<void>;
  };
}

export type Fields = Record<string, unknown>;

/** Any hook's input. That of `tool.call` and `tool.run` has the tool's arguments among its own fields. */
export interface Event extends Fields {
  tool?: string;
  tool_use_id?: string;
  agentId?: string;
  origin?: { kind: string };
  sessionId?: string;
  reason?: string;
  isInteractive?: boolean;
  answer?: string;
  waitingFor?: string;
  session_id?: string;
  session_title?: string;
  agent_id?: string;
  tool_name?: string;
  tool_input?: Fields;
}

export type Next = ((event: Event) => Promise<Fields>) & { signal: AbortSignal };
type Hook = ($: Engine, event: Event, next: Next) => Promise<unknown>;

export type On = (name: string, hook: Hook) => void;
