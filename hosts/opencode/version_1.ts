/** OpenCode 1's plugin. */
import process from "node:process";
import { nodeChild } from "../node_child.ts";
import { resultText, ShimClient, TOOL_PREFIX, type ToolSpec } from "../shim_client.ts";
import { Dialogs } from "./dialogs.ts";
import { type SessionInfo, Sessions } from "./sessions.ts";
import { ToolCalls, type ToolInput } from "./tool_calls.ts";
import {
  type Http,
  type PermissionAsked,
  permissionOffer,
  type QuestionAsked,
  questionOffer,
} from "./version_1_dialogs.ts";

interface Part {
  sessionID: string;
  type: string;
  text?: string;
  /** Only the model's text has an end time, which tells it from the person's. */
  time?: { end?: number };
  callID?: string;
  state?: { status: string };
}

interface Stored {
  info: { role: string; agent?: string; model?: { providerID: string; modelID: string; variant?: string } };
  parts: Part[];
}

type Call<T> = (request: { path: { id: string }; body?: object }) => Promise<{ data?: T; error?: unknown }>;

interface Client {
  session: { get: Call<SessionInfo>; messages: Call<Stored[]>; promptAsync: Call<unknown> };
  _client?: Partial<Http>;
}

interface Event {
  type: string;
  properties: {
    sessionID?: string;
    status?: { type: string };
    part?: Part;
    info?: { id: string; title?: string };
    requestID?: string;
    error?: { name: string; data?: { message?: string } };
  };
}

interface Definition {
  /** Those of OpenCode's own tools have `fields`. */
  parameters?: { fields?: object };
  jsonSchema?: object;
}

/**
 * Whether a session outlasts its turn. `opencode run` does not. Under `serve` we cannot tell, since the client may be
 * `run`.
 */
const LASTING = process.argv[2] === "serve" ? undefined : process.argv[2] !== "run";

export async function server({ client, directory }: { client: Client; directory: string }): Promise<object> {
  const at = (id: string): { path: { id: string } } => ({ path: { id } });
  const prompts = async (id: string): Promise<Stored[] | undefined> =>
    (await client.session.messages(at(id))).data?.filter(({ info }) => info.role === "user");

  const shim: ShimClient = new ShimClient({
    ...nodeChild,
    hostId: "opencode",
    async put(wake) {
      // Without `agent`, a session in plan mode would switch to build, and might edit files.
      const { agent, model } = (await prompts(wake.session))?.at(-1)?.info ?? {};
      if (!agent) return "dropped";
      const arrival = shim.expect(wake);
      const body = { agent, model, variant: model?.variant, parts: [{ type: "text", text: wake.text }] };
      const { error } = await client.session.promptAsync({ ...at(wake.session), body });
      return error ? "dropped" : arrival;
    },
    find: async ({ session, reply_id }) =>
      (await prompts(session))?.some(({ parts }) => parts.some(({ text }) => text?.includes(reply_id))),
  });
  const sessions = new Sessions(shim, {
    cwd: directory,
    // The terminal interface runs its server in a worker.
    inTerminal: LASTING === false || /\bworker\.js$/.test(process.argv[1] ?? ""),
    oneTurn: LASTING === false,
    lookUp: async (id) => (await client.session.get(at(id))).data,
  });
  const dialogs = new Dialogs(sessions);
  const calls = new ToolCalls();
  /** The arguments that each of OpenCode's own tools takes. It ignores any other that the model writes. */
  const parameters = new Map<string, object | undefined>();
  function takenBy(tool: string, args: ToolInput = {}): ToolInput {
    const taken = parameters.get(tool);
    return Object.fromEntries(Object.entries(args).filter(([name]) => !taken || Object.hasOwn(taken, name)));
  }
  const http = client._client?.post ? client._client as Http : undefined;
  if (!http) sessions.lack("answer prompts");

  function hearPart({ sessionID, type, text = "", time, callID, state }: Part): void {
    if (type === "text") shim.saw(sessionID, text);
    if (type === "text" && time?.end) sessions.said(sessionID, text);
    if (state?.status === "completed" || state?.status === "error") calls.ended(sessionID, callID);
  }

  function hear({ type, properties }: Event): Promise<void> | void {
    const { sessionID = "", status, part, info, requestID, error } = properties;
    // `opencode run` refuses a permission by itself.
    if (type === "permission.asked" && LASTING !== false) {
      const asked = properties as PermissionAsked;
      return dialogs.open(
        asked,
        "permission",
        () => permissionOffer(asked, { calls, folder: directory, http }),
      );
    }
    switch (type) {
      case "question.asked": {
        const asked = properties as QuestionAsked;
        return dialogs.open(asked, "question", () => questionOffer(asked, http));
      }
      case "permission.replied":
      case "question.replied":
      case "question.rejected":
        return dialogs.close(requestID);
      case "message.part.updated":
        return part && hearPart(part);
      case "session.created":
        return info && sessions.created(info.id);
      case "session.updated":
        return info && sessions.renamed(info.id, info.title);
      case "session.deleted":
        return info && sessions.ended(info.id);
      case "session.error":
        if (error?.name === "MessageAbortedError") return sessions.cutShort(sessionID);
        return error && sessions.cutShort(sessionID, error.data?.message ?? error.name);
      case "session.status":
        if (status?.type !== "idle") return sessions.busy(sessionID);
        dialogs.closeAllOf(sessionID);
        calls.turnEnded(sessionID);
        return sessions.idle(sessionID);
    }
  }

  let tools: ToolSpec[] = [];
  await shim.registerTools((listed) => tools = listed);

  return {
    tool: Object.fromEntries(tools.map(({ name, description, inputSchema }) => [TOOL_PREFIX + name, {
      description,
      args: inputSchema.properties,
      async execute(input: object, context: { sessionID: string; directory: string; abort: AbortSignal }) {
        const { root: session } = await sessions.rootOf(context.sessionID);
        const result = await shim.call(name, input, {
          session,
          cwd: context.directory,
          lasting: LASTING,
          signal: context.abort,
        });
        if (result.isError) throw new Error(resultText(result));
        return resultText(result);
      },
    }])),
    "tool.definition"({ toolID }: { toolID: string }, output: Definition): void {
      parameters.set(toolID, output.parameters?.fields);
      // OpenCode marks every one of `args` as required.
      const tool = tools.find(({ name }) => TOOL_PREFIX + name === toolID);
      if (tool) output.jsonSchema = tool.inputSchema;
    },
    "experimental.chat.system.transform": (
      { sessionID = "" }: { sessionID?: string },
      output: { system: string[] },
    ) =>
      sessions.attempt(
        "give the model its instructions",
        async () => {
          const text = await shim.instructionsFor(sessionID, sessions.place.cwd);
          if (text) output.system.push(text);
        },
      ),
    "tool.execute.before": (
      { tool, sessionID, callID }: { tool: string; sessionID: string; callID: string },
      // OpenCode runs this very object, also if a later plugin puts another in its place.
      { args }: { args?: ToolInput },
    ) =>
      sessions.attempt(
        "show a permission whole",
        () => calls.began(sessionID, callID, () => ({ tool, input: takenBy(tool, args) })),
      ),
    "chat.message": (input: { sessionID: string }, output: { parts: Part[] }) =>
      sessions.attempt("tell when you type", async () => {
        const { sessionID } = input;
        if (!output.parts.some(({ text = "" }) => shim.isWake(sessionID, text))) {
          await sessions.prompted(sessionID);
        }
      }),
    event({ event }: { event: Event }): void {
      void sessions.attempt("follow all of a session's events", () => hear(event));
    },
    dispose: () => shim.close(),
  };
}
