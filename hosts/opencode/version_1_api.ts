/** The part of OpenCode 1's plugin API that Inbox uses. */
import type { HostCommand } from "../../agent/delivery/protocol.ts";
import type { Http } from "./version_1_dialogs.ts";
import type { Failure, MessageInfo } from "./version_1_turns.ts";

export interface Session {
  parentID?: string;
  title?: string;
  directory?: string;
  /** In dollars, of the whole session. */
  cost?: number;
  permission?: { permission: string; action: string }[];
}

export interface Part {
  id: string;
  messageID: string;
  sessionID: string;
  type: string;
  text?: string;
  /** OpenCode or a plugin wrote it. */
  synthetic?: boolean;
  ignored?: boolean;
  /** Only the model's text has an end time, which tells it from the person's. */
  time?: { end?: number };
  callID?: string;
  tool?: string;
  state?: { status: string; input?: unknown; output?: string; error?: string };
}

export interface Stored {
  info: { role: string; agent?: string; model?: { providerID: string; modelID: string; variant?: string } };
  parts: Part[];
}

export interface Result<T> {
  data?: T;
  error?: unknown;
}

type Call<T> = (request: { path: { id: string }; body?: object }) => Promise<Result<T>>;

export interface Client {
  session: {
    get: Call<Session>;
    messages: Call<Stored[]>;
    promptAsync: Call<unknown>;
    abort: Call<unknown>;
    command: Call<unknown>;
    summarize: Call<unknown>;
  };
  command: { list(): Promise<Result<HostCommand[]>> };
  _client?: Partial<Http>;
}

export interface Event {
  type: string;
  properties: {
    sessionID?: string;
    status?: { type: string };
    part?: Part;
    info?: MessageInfo & Session;
    requestID?: string;
    error?: Failure;
  };
}

export interface Definition {
  /** Those of OpenCode's own tools have `fields`. */
  parameters?: { fields?: object };
  jsonSchema?: object;
}

export interface Model {
  id: string;
  providerID: string;
  limit?: { context: number };
}

/** The messages that went into a session as the person's, oldest first. */
export async function promptsOf(client: Client, id: string): Promise<Stored[] | undefined> {
  return (await client.session.messages({ path: { id } })).data?.filter(({ info }) => info.role === "user");
}
