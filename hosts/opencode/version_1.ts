/** OpenCode 1's plugin. */
import process from "node:process";
import { ShimClient, textOf, TOOL_PREFIX, type ToolSpec } from "../shim_client.ts";
import { openCode, rootOf } from "./shared.ts";

interface Part {
  sessionID: string;
  type: string;
  text?: string;
}

interface Stored {
  info: { role: string; agent?: string; model?: { providerID: string; modelID: string; variant?: string } };
  parts: Part[];
}

type Call<T> = (request: { path: { id: string }; body?: object }) => Promise<{ data?: T; error?: unknown }>;

interface Client {
  session: { get: Call<{ parentID?: string }>; messages: Call<Stored[]>; promptAsync: Call<unknown> };
}

interface Event {
  type: string;
  properties: { sessionID?: string; status?: { type: string }; part?: Part; info?: { id: string } };
}

/** `opencode run` exits after one turn. Under `serve`, it may be what the client is. */
const LASTING = process.argv[2] === "serve" ? undefined : process.argv[2] !== "run";

export async function server({ client }: { client: Client }): Promise<object> {
  const at = (id: string): { path: { id: string } } => ({ path: { id } });
  const parentOf = async (id: string): Promise<string | undefined> =>
    (await client.session.get(at(id))).data?.parentID;
  const prompts = async (id: string): Promise<Stored[] | undefined> =>
    (await client.session.messages(at(id))).data?.filter(({ info }) => info.role === "user");

  const shim: ShimClient = new ShimClient({
    ...openCode,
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
  let tools: ToolSpec[] = [];
  await shim.registerTools((listed) => tools = listed);

  return {
    tool: Object.fromEntries(tools.map(({ name, description, inputSchema }) => [TOOL_PREFIX + name, {
      description,
      args: inputSchema.properties,
      async execute(input: object, context: { sessionID: string; directory: string; abort: AbortSignal }) {
        const session = await rootOf(context.sessionID, parentOf);
        const result = await shim.call(name, input, {
          session,
          cwd: context.directory,
          lasting: LASTING,
          signal: context.abort,
        });
        if (result.isError) throw new Error(textOf(result));
        return textOf(result);
      },
    }])),
    // OpenCode marks every one of `args` as required.
    "tool.definition"({ toolID }: { toolID: string }, output: { jsonSchema?: object }): void {
      const tool = tools.find(({ name }) => TOOL_PREFIX + name === toolID);
      if (tool) output.jsonSchema = tool.inputSchema;
    },
    async "chat.message"({ sessionID }: { sessionID: string }, { parts }: { parts: Part[] }): Promise<void> {
      if (LASTING === false || parts.some(({ text = "" }) => shim.isWake(sessionID, text))) return;
      if (await rootOf(sessionID, parentOf) === sessionID) shim.tell(sessionID, "input");
    },
    event({ event: { type, properties: { sessionID, status, part, info } } }: { event: Event }): void {
      if (type === "session.status" && sessionID) {
        shim.tell(sessionID, status?.type === "idle" ? "idle" : "busy");
      }
      if (type === "session.deleted" && info) shim.tell(info.id, "end");
      if (type === "message.part.updated" && part?.type === "text") shim.saw(part.sessionID, part.text ?? "");
    },
    dispose: () => shim.close(),
  };
}
