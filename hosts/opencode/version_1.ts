/** OpenCode 1's plugin. */
import process from "node:process";
import { nodeChild } from "../node_child.ts";
import { resultText, ShimClient, TOOL_PREFIX, type ToolSpec } from "../shim_client.ts";
import { commandLine } from "../command_line.ts";
import { Controls, forwardTo } from "./controls.ts";
import { Dialogs } from "./dialogs.ts";
import { OPENED } from "./opened.ts";
import { Sessions } from "./sessions.ts";
import { ToolCalls, type ToolInput } from "./tool_calls.ts";
import {
  type Client,
  type Definition,
  type Event,
  type Model,
  type Part,
  promptsOf,
  type Session,
} from "./version_1_api.ts";
import { controlCalls } from "./version_1_controls.ts";
import {
  type Http,
  type PermissionAsked,
  permissionOffer,
  type QuestionAsked,
  questionOffer,
} from "./version_1_dialogs.ts";
import { Progress } from "./version_1_progress.ts";
import { type MessageInfo, Runs } from "./version_1_turns.ts";

/**
 * Whether a session outlasts its turn. `opencode run` does not. Under `serve` we cannot tell, since the client may be
 * `run`.
 */
const LASTING = process.argv[2] === "serve" ? undefined : process.argv[2] !== "run";

/** The terminal interface runs its server in a worker. */
const IS_TERMINAL = /\bworker\.js$/.test(process.argv[1] ?? "");

/** `opencode run` forbids questions in the sessions that it makes, also on another process's server. */
function isAttended({ permission = [] }: Session): boolean {
  return IS_TERMINAL ||
    (LASTING !== false &&
      !permission.some((rule) => rule.permission === "question" && rule.action === "deny"));
}

function typedIn(parts: Part[]): string | undefined {
  const own = parts.filter(({ synthetic, ignored }) => !synthetic && !ignored);
  return own.length ? own.flatMap(({ text }) => text ?? []).join("\n") : undefined;
}

export async function server({ client, directory }: { client: Client; directory: string }): Promise<object> {
  const at = (id: string): { path: { id: string } } => ({ path: { id } });

  const shim: ShimClient = new ShimClient({
    ...nodeChild,
    ...forwardTo(() => controls),
    hostId: "opencode",
    async put(wake) {
      // Without `agent`, a session in plan mode would switch to build, and might edit files.
      const earlier = await promptsOf(client, wake.session);
      const { agent, model } = earlier?.at(-1)?.info ?? {};
      if (!agent && earlier?.length !== 0) return "dropped";
      const arrival = shim.expect(wake);
      const body = { agent, model, variant: model?.variant, parts: [{ type: "text", text: wake.text }] };
      const { error } = await client.session.promptAsync({ ...at(wake.session), body });
      return error ? "dropped" : arrival;
    },
    find: async ({ session, reply_id }) =>
      (await promptsOf(client, session))?.some(({ parts }) =>
        parts.some(({ text }) => text?.includes(reply_id))
      ),
  });
  const sessions = new Sessions(shim, {
    cwd: directory,
    inTerminal: LASTING === false || IS_TERMINAL,
    oneTurn: LASTING === false,
    async lookUp(id) {
      const { data } = await client.session.get(at(id));
      return data &&
        {
          parentID: data.parentID,
          title: data.title,
          startFolder: data.directory,
          attended: isAttended(data),
        };
    },
  });
  const runs = new Runs(sessions.turns);
  /** The slash command that each session is about to run. Its message has only the command's template. */
  const commands = new Map<string, string>();
  /** The session that the person typed in last. */
  let current: string | undefined;
  const dialogs = new Dialogs(sessions);
  const controls: Controls = new Controls(controlCalls(client, sessions.turns), dialogs);
  const progress = new Progress(sessions);
  const calls = new ToolCalls();
  /** The arguments that each of OpenCode's own tools takes. It ignores any other that the model writes. */
  const parameters = new Map<string, object | undefined>();
  function takenBy(tool: string, args: ToolInput = {}): ToolInput {
    const taken = parameters.get(tool);
    return Object.fromEntries(Object.entries(args).filter(([name]) => !taken || Object.hasOwn(taken, name)));
  }
  const http = client._client?.post ? client._client as Http : undefined;
  if (!http) sessions.lack("answer prompts");

  async function hearPrompt(session: string, id: string, parts: Part[]): Promise<void> {
    const typed = commands.get(session) ?? typedIn(parts);
    commands.delete(session);
    if (parts.some(({ text = "" }) => shim.isWake(session, text))) {
      return sessions.turns.start(session, { id });
    }
    if (typed === undefined) return runs.synthetic(session, id);
    await sessions.typed(session, { id, typed });
    if (!IS_TERMINAL || !sessions.has(session) || controls.starting(session)) return;
    // No event tells of `/new` or of a switch, so the first sign is a prompt in another session.
    if (current && current !== session) sessions.switchedFrom(current);
    current = session;
  }

  function hearPart(part: Part): void {
    const { id, messageID, sessionID, type, text = "", time, callID, state } = part;
    progress.part(part);
    if (type === "text") shim.saw(sessionID, text);
    if (type === "text" && time?.end) runs.text(sessionID, messageID, id, text);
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
      case "message.updated":
        if (info) progress.message(sessionID, info);
        return info && runs.message(sessionID, info);
      case "session.created":
        return info && sessions.opened(info.id);
      case "session.updated":
        if (info) sessions.used(info.id, { costUsd: info.cost });
        return info && sessions.renamed(info.id, info.title);
      case "session.deleted":
        return info && sessions.quit(info.id);
      case "session.error":
        return error && runs.failed(sessionID, error);
      case "session.status":
        if (status?.type !== "idle") return runs.busy(sessionID);
        dialogs.closeAllOf(sessionID);
        calls.turnEnded(sessionID);
        return runs.idle(sessionID);
    }
  }

  let tools: ToolSpec[] = [];
  await shim.registerTools((listed) => tools = listed);
  const opened = IS_TERMINAL && process.env[OPENED.variable];
  // OpenCode answers no request until its plugins have loaded, so this is not awaited.
  if (opened) void sessions.attempt("start a session", () => sessions.opened(opened));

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
      { sessionID = "", model }: { sessionID?: string; model?: Model },
      output: { system: string[] },
    ) =>
      sessions.attempt(
        "give the model its instructions",
        async () => {
          if (model) progress.requested(model);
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
    "command.execute.before"(input: { sessionID: string; command: string; arguments: string }): void {
      commands.set(input.sessionID, commandLine(input.command, input.arguments));
    },
    "chat.message": (input: { sessionID: string }, output: { message: MessageInfo; parts: Part[] }) =>
      sessions.attempt(
        "tell when you type",
        () => hearPrompt(input.sessionID, output.message.id, output.parts),
      ),
    event({ event }: { event: Event }): void {
      void sessions.attempt("follow all of a session's events", () => hear(event));
    },
    dispose(): void {
      if (IS_TERMINAL) sessions.quitAll();
      shim.close();
    },
  };
}
