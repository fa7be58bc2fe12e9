/** OpenCode 2's plugin. */
import process from "node:process";
import type { SessionWake } from "../../agent/delivery/protocol.ts";
import { nodeChild } from "../node_child.ts";
import { resultText, ShimClient, TOOL_PREFIX } from "../shim_client.ts";
import { Controls, forwardTo } from "./controls.ts";
import { Dialogs } from "./dialogs.ts";
import { handOver, moved, receiveMoves } from "./moves.ts";
import { OPENED } from "./opened.ts";
import { Sessions } from "./sessions.ts";
import { ToolCalls } from "./tool_calls.ts";
import { type Ending, timeAfter } from "./turns.ts";
import type { Context, Event, Execution, ModelRequest, Prompt } from "./version_2_api.ts";
import {
  callKey,
  formOffer,
  type PermissionAsked,
  permissionOffer,
  type Permissions,
  sessionAskedBy,
} from "./version_2_dialogs.ts";
import { Progress } from "./version_2_progress.ts";

/** OpenCode drops a second message with the same id, even from another server. */
function messageId({ reply_id, attempt }: SessionWake): string {
  return `${reply_id}_${attempt}`;
}

function endingOf({ id, type, data: { error } = {} }: Event): Ending {
  if (type === "session.execution.succeeded") return { id, outcome: "finished" };
  if (type === "session.execution.interrupted") return { id, outcome: "interrupted" };
  return { id, outcome: "failed", error: error?.message, resetsAt: timeAfter(error?.retryAfterMs) };
}

export async function setup(context: Context): Promise<(() => void) | undefined> {
  const api = context.session;
  if (!api) return undefined;
  const cwd = context.location.directory;

  const shim: ShimClient = new ShimClient({
    ...nodeChild,
    ...forwardTo(() => controls),
    hostId: "opencode",
    async put(wake) {
      const arrival = shim.expect(wake);
      await api.prompt({
        sessionID: wake.session,
        id: messageId(wake),
        text: wake.text,
        delivery: wake.now ? "steer" : "queue",
      });
      return arrival;
    },
    // A reply that went in together with an older one is only in that message's text.
    find: async (wake) =>
      (await api.context({ sessionID: wake.session })).some((message) =>
        message.id === messageId(wake) ||
        (message.type === "user" && message.text?.includes(`(${wake.reply_id})`))
      ),
  });
  const sessions = new Sessions(shim, {
    cwd,
    // Under --standalone the server is the terminal's child. The shared service would report the pane that first started
    // it.
    inTerminal: process.argv.includes("--stdio"),
    // The plugin runs once for each folder, and each copy hears of the others' sessions too.
    async lookUp(sessionID) {
      const { parentID, title, location, time } = await api.get({ sessionID });
      return {
        parentID,
        title,
        attended: time?.viewed !== undefined,
        elsewhere: location?.directory !== cwd,
      };
    },
  });
  const { turns } = sessions;
  /** The items in sessions' queues that ask nothing of the agent, such as a compaction. */
  const chores = new Set<string>();
  /** The sessions whose running turn has had a dialog refused. OpenCode ends such a turn as it does at a shutdown. */
  const refused = new Set<string>();
  const dialogs = new Dialogs(sessions);
  const controls: Controls = new Controls({
    abort: (sessionID) => api.interrupt({ sessionID }),
    list: async () => (await context.command.list()).data,
    run: (sessionID, name, text) => api.command({ sessionID, name, text }),
    compact: (sessionID) => api.compact({ sessionID }),
  }, dialogs);
  const progress = new Progress(sessions, context.model);
  const calls = new ToolCalls();
  const permissions = context.permission?.reply ? context.permission as Permissions : undefined;
  if (!permissions) sessions.lack("answer permission prompts");

  await shim.registerTools((tools) =>
    context.tool.transform((editor) => {
      for (const { name, description, inputSchema } of tools) {
        editor.add({
          name: TOOL_PREFIX + name,
          description,
          input: inputSchema,
          // The model does not see the tool otherwise.
          options: { codemode: false },
          async execute(input, { sessionID, signal }) {
            const { root: session } = await sessions.rootOf(sessionID);
            return {
              content: resultText(
                await shim.call(name, input, { session, cwd, signal }),
              ),
            };
          },
        });
      }
    })
  );

  /** Neither adding a hook nor running it may throw in OpenCode. */
  function hook<T>(
    ability: string,
    add: (run: (event: T) => unknown) => Promise<unknown>,
    run: (event: T) => unknown,
  ): Promise<unknown> {
    return sessions.attempt(
      ability,
      () => add(async (event) => void await sessions.attempt(ability, () => run(event))),
    );
  }
  await hook<Prompt>(
    "tell when you type",
    (run) => api.hook("prompt", run),
    ({ sessionID, messageID, prompt }) => {
      if (prompt.agents) {
        return sessions.typed(sessionID, { id: messageID, typed: prompt.text }, { attended: true });
      }
      if (shim.isWake(sessionID, messageID)) return;
      const typed = controls.starting(sessionID);
      return typed ? sessions.typed(sessionID, { id: messageID, typed }) : sessions.opened(sessionID);
    },
  );
  await hook<ModelRequest>(
    "give the model its instructions",
    (run) => api.hook("context", run),
    async ({ system, sessionID }) => {
      handOver(sessionID, { beforeRequest: true });
      const text = await shim.instructionsFor(sessionID, cwd);
      if (text) system.push({ type: "text", text });
    },
  );
  await hook<Execution>(
    "show a permission whole",
    (run) => context.tool.hook("execute.before", run),
    (call) => calls.began(call.sessionID, callKey(call), () => call),
  );
  await hook<Execution>(
    "show a permission whole",
    (run) => context.tool.hook("execute.after", run),
    (call) => calls.ended(call.sessionID, callKey(call), call.input),
  );

  /** A service that has been started again takes up its cut-off turns, with no prompt and maybe before this plugin runs. */
  async function findResumed(session: string, id: string): Promise<void> {
    turns.busy(session);
    await sessions.opened(session);
    if (turns.isBusy(session)) turns.start(session, { id });
  }

  function hear(event: Event): Promise<unknown> | void {
    const { type, data = {}, location: { directory: folder } = context.location } = event;
    const { sessionID = "", id, requestID, inboxID = "", title, form, location } = data;
    switch (type) {
      case "form.created": {
        const asker = form && sessionAskedBy(form, calls, folder !== cwd);
        if (!form || !asker) return;
        return dialogs.open({ id: form.id, sessionID: asker }, "question", () => formOffer(form));
      }
      case "permission.asked": {
        const asked = data as PermissionAsked;
        const place = { calls, folder, elsewhere: folder !== cwd, permissions };
        return dialogs.open(asked, "permission", () => permissionOffer(asked, place));
      }
      case "form.replied":
        return dialogs.close(id);
      case "form.cancelled":
        refused.add(sessionID);
        return dialogs.close(id);
      case "permission.replied":
        if (data.reply === "reject") refused.add(sessionID);
        return dialogs.close(requestID);
      case "session.inbox.enqueued":
        if (data.item?.type !== "user" && data.item?.type !== "synthetic") chores.add(inboxID);
        return;
      case "session.inbox.cancelled":
        return void chores.delete(inboxID);
      case "session.inbox.delivered":
        if (!chores.delete(inboxID)) turns.start(sessionID, { id: inboxID });
        return shim.saw(sessionID, JSON.stringify(data));
      case "session.created":
      case "session.forked":
        return sessions.opened(sessionID);
      case "session.viewed":
        return sessions.opened(sessionID, { attended: true });
      case "session.renamed":
        return sessions.renamed(sessionID, title);
      case "session.moved":
        return location && moved(sessions, sessionID, location.directory);
      case "session.deleted":
        return sessions.quit(sessionID);
      case "session.text.ended": {
        const { assistantMessageID: message = "", ordinal, text = "" } = data;
        return turns.said(sessionID, { message, part: `${ordinal}`, text });
      }
      case "session.execution.started":
        refused.delete(sessionID);
        return turns.busy(sessionID);
      case "session.step.started":
        return sessions.has(sessionID) ? undefined : findResumed(sessionID, event.id);
      case "session.execution.succeeded":
      case "session.execution.failed":
      case "session.execution.interrupted":
        dialogs.closeAllOf(sessionID);
        calls.turnEnded(sessionID);
        // The person did not stop this turn, so it is left open, to count as cut off.
        if (!refused.delete(sessionID) && data.reason === "shutdown") return sessions.leave(sessionID, "end");
        turns.end(sessionID, endingOf(event));
        sessions.turnEnded(sessionID);
        return handOver(sessionID);
    }
  }

  await sessions.attempt("start or resume a session", () =>
    context.rpc.register(
      {
        id: OPENED.rpc,
        methods: { opened: { input: { type: "string" }, output: { type: "null" } } },
        events: {},
      },
      { opened: (session: string) => sessions.opened(session, { attended: true }).then(() => null) },
    ));

  const closed = new AbortController();
  void sessions.attempt("follow a session's turns and prompts", async () => {
    for await (const event of context.event.subscribe({ signal: closed.signal })) {
      void sessions.attempt("follow all of a session's events", () => hear(event));
      void sessions.attempt("show a session's steps and usage", () => progress.hear(event));
    }
  });
  const stopReceiving = receiveMoves(sessions);
  return () => {
    stopReceiving();
    closed.abort();
    shim.close();
  };
}
