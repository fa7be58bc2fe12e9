/** Claude Code's mod. All its I/O goes through `$`. */
import { type Launch, type Pipe, ShimClient, textOf, TOOL_PREFIX, type ToolSpec } from "../shim_client.ts";

declare const INBOX: Launch;

interface Engine {
  clock: {
    sleep(milliseconds: number): Promise<void>;
    after(milliseconds: number, run: () => unknown): void;
  };
  prompt: { submit(prompt: { text: string; asUser: true }): Promise<{ drop?: string }> };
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

interface Event {
  tool?: string;
  agentId?: string;
  origin?: { kind: string };
  sessionId?: string;
  reason?: string;
  isInteractive?: boolean;
  [argument: string]: unknown;
}

type Next = ((event: Event) => Promise<unknown>) & { signal: AbortSignal };
type On = (name: string, hook: ($: Engine, event: Event, next: Next) => Promise<unknown>) => void;

/** The person's own input: typed, sent by Remote Control, or passed in by a headless caller. */
const PERSON = ["composer", "bridge", "sdk"];

function connect($: Engine): ShimClient {
  const shim: ShimClient = new ShimClient({
    info: { name: "claude-code", title: "Claude Code" },
    sleep: (milliseconds) => $.clock.sleep(milliseconds),
    open({ data, closed }): Pipe {
      const child = $.process.open({ argv: INBOX.command, env: INBOX.env });
      child.then(async ({ token }) => {
        for (let piece; !(piece = await $.process.read({ token })).exit;) {
          if (piece.stream === "stdout") data(piece.text ?? "");
        }
      }).then(closed, closed);
      return {
        send: (text) => void child.then(({ token }) => $.process.send({ token, text })).catch(() => {}),
        close: () => void child.then(({ token }) => $.process.end({ token })).catch(() => {}),
      };
    },
    async put({ session, text }) {
      if (await $.session.id() !== session) return "dropped";
      // No `turn.start` comes for the mod's own prompt.
      shim.tell(session, "busy");
      const { drop } = await $.prompt.submit({ text, asUser: true }).catch(() => ({ drop: "failed" }));
      if (drop === undefined) return "delivered";
      shim.tell(session, "idle");
      return "dropped";
    },
    // This process does not see another's turns, so finding nothing proves nothing.
    find: async ({ reply_id }) =>
      (await $.session.messages()).some(({ role, text }) => role === "user" && text.includes(reply_id)) ||
      undefined,
  });
  return shim;
}

export function register(on: On): void {
  let shim: ShimClient | undefined;
  /** Without a terminal, a session that is fed on stdin looks the same as a one-shot run. */
  let lasting: true | undefined;
  /** The server's tools, by the name that Claude Code gave each. */
  const tools = new Map<unknown, ToolSpec>();

  on("session.start", async ($, event, next) => {
    shim ??= connect($);
    lasting = event.isInteractive || undefined;
    await shim.registerTools(async (listed) => {
      for (const spec of listed) {
        const { tool } = await $.tool.register({ ...spec, name: TOOL_PREFIX + spec.name, isDeferred: false });
        tools.set(tool, spec);
      }
    });
    shim.tell(await $.session.id(), "start");
    return next(event);
  });
  on("tool.call", async ($, event, next) => {
    const spec = tools.get(event.tool);
    if (!spec || !shim) return next(event);
    const {
      tool: _tool,
      tool_use_id: _id,
      agentId: _agent,
      requestMeta: _meta,
      consent: _consent,
      ...input
    } = event;
    const where = { session: await $.session.id(), cwd: await $.session.cwd(), lasting, signal: next.signal };
    const result = await shim.call(spec.name, input, where);
    return result.isError ? { deny: textOf(result) } : { result: textOf(result) };
  });
  // `/clear` changes the session's id with no new `session.start`, so it is read each time.
  on("prompt.submit", async ($, event, next) => {
    if (PERSON.includes(event.origin?.kind ?? "")) shim?.tell(await $.session.id(), "input");
    return next(event);
  });
  on("turn.start", async ($, event, next) => {
    if (!event.agentId) shim?.tell(await $.session.id(), "busy");
    return next(event);
  });
  on("turn.complete", async ($, event, next) => {
    if (!event.agentId) shim?.tell(await $.session.id(), "idle");
    return next(event);
  });
  on("session.end", ($, event, next) => {
    shim?.tell(event.sessionId ?? "", "end");
    if (event.reason === "resume") {
      $.clock.after(1_000, async () => shim?.tell(await $.session.id(), "start"));
    }
    return next(event);
  });
}
