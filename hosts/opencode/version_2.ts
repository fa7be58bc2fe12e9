/** OpenCode 2's plugin. */
import type { SessionWake } from "../../agent/delivery/protocol.ts";
import { ShimClient, textOf, TOOL_PREFIX } from "../shim_client.ts";
import { openCode, rootOf } from "./shared.ts";

interface Tool {
  name: string;
  description: string;
  input: object;
  options: { codemode: boolean };
  execute(input: object, context: { sessionID: string; signal?: AbortSignal }): Promise<{ content: string }>;
}

interface Context {
  location: { directory: string };
  tool: { transform(edit: (editor: { add(tool: Tool): void }) => void): Promise<unknown> };
  event: {
    subscribe(
      options: { signal: AbortSignal },
    ): AsyncIterable<{ type: string; data: { sessionID?: string } }>;
  };
  /** Version 1 calls `setup` too, without this. */
  session?: {
    get(request: { sessionID: string }): Promise<{ parentID?: string }>;
    context(request: { sessionID: string }): Promise<{ id: string; type: string; text?: string }[]>;
    prompt(request: { sessionID: string; id: string; text: string; delivery: "queue" }): Promise<unknown>;
    hook(
      name: "prompt",
      hook: (prompt: { sessionID: string; messageID: string }) => unknown,
    ): Promise<unknown>;
  };
}

/** OpenCode drops a second message with the same id, even from another server. */
function messageId({ reply_id, attempt }: SessionWake): string {
  return `${reply_id}_${attempt}`;
}

export async function setup(context: Context): Promise<(() => void) | undefined> {
  const sessions = context.session;
  if (!sessions) return undefined;
  const parentOf = async (sessionID: string): Promise<string | undefined> =>
    (await sessions.get({ sessionID })).parentID;

  const shim: ShimClient = new ShimClient({
    ...openCode,
    async put(wake) {
      const arrival = shim.expect(wake);
      await sessions.prompt({
        sessionID: wake.session,
        id: messageId(wake),
        text: wake.text,
        delivery: "queue",
      });
      return arrival;
    },
    // A reply that went in together with an older one is only in that message's text.
    find: async (wake) =>
      (await sessions.context({ sessionID: wake.session })).some((message) =>
        message.id === messageId(wake) ||
        (message.type === "user" && message.text?.includes(`(${wake.reply_id})`))
      ),
  });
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
            const session = await rootOf(sessionID, parentOf);
            return {
              content: textOf(
                await shim.call(name, input, { session, cwd: context.location.directory, signal }),
              ),
            };
          },
        });
      }
    })
  );
  await sessions.hook("prompt", async ({ sessionID, messageID }) => {
    if (!shim.isWake(sessionID, messageID) && await rootOf(sessionID, parentOf) === sessionID) {
      shim.tell(sessionID, "input");
    }
  });

  const closed = new AbortController();
  async function follow(): Promise<void> {
    for await (const { type, data } of context.event.subscribe({ signal: closed.signal })) {
      if (!data?.sessionID) continue;
      if (type === "session.inbox.delivered") shim.saw(data.sessionID, JSON.stringify(data));
      else if (type === "session.deleted") shim.tell(data.sessionID, "end");
      else if (type === "session.execution.started") shim.tell(data.sessionID, "busy");
      else if (/^session\.execution\.(succeeded|failed|interrupted)$/.test(type)) {
        shim.tell(data.sessionID, "idle");
      }
    }
  }
  follow().catch(() => {});
  return () => {
    closed.abort();
    shim.close();
  };
}
