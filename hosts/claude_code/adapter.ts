/**
 * Claude Code's mod. All its I/O goes through `$`. Claude Code refuses a whole mod that names an event it does not
 * have, so the least version has to have all of these. A glob would be safe from that, but slows each tool call by 10 ms.
 */
import { resultText, type ShimClient, TOOL_PREFIX, type ToolSpec } from "../shim_client.ts";
import { askInbox } from "./ask_inbox.ts";
import { connect, quitAtExit } from "./connect.ts";
import { describeFolder, describeSession } from "./describe_session.ts";
import type { Engine, Event, On, RateLimit } from "./engine.ts";
import { runJobs } from "./outside_hooks.ts";
import { PendingCalls } from "./pending_calls.ts";
import { Turns } from "./turns.ts";

/** The person's own input: typed, sent by Remote Control, or passed in by a headless caller. */
const PERSON = ["composer", "bridge", "sdk"];
/** Milliseconds that Claude Code needs to give the next session its id, to raise the request behind a wait, or to start a queued turn. */
const SETTLE_TIME = 1_000;
/** How often the folder is read, in milliseconds. No one event tells of a shell's `cd`, of `/cd` and of a worktree. */
const FOLDER_INTERVAL = 2_000;
const NO_INSTRUCTIONS = "This version of Claude Code does not let Inbox tell the model when to use it.";
const UNKNOWN_DIALOG = "Claude Code does not tell Inbox what this dialog asks.";

/** What the hooks share. */
interface Mod {
  shim?: ShimClient;
  /** The session that is listed. */
  session?: string;
  /** Its turns, until it has ended. */
  turns?: Turns;
  /** Without a terminal, a session that is fed on stdin looks the same as a one-shot run. */
  interactive?: true;
  /** Titles by session. At a resume one is told before the session starts. */
  titles: Map<string, string>;
}

/** Lists the session if it is new. `/clear`, `/resume` and a fork change its id with no new `session.start`. */
async function followSession($: Engine, mod: Mod): Promise<void> {
  const session = await $.session.id();
  if (mod.shim && session !== mod.session) {
    mod.session = session;
    mod.turns = new Turns(mod.shim, session);
    mod.shim.tell(session, "start");
    mod.shim.describe(session, { title: mod.titles.get(session) });
    await describeSession($, mod.shim, session, mod.interactive ?? false);
  }
}

async function followFolder($: Engine, { shim, session }: Mod): Promise<void> {
  if (shim && session) await describeFolder($, shim, session);
}

async function rateLimits($: Engine): Promise<RateLimit[]> {
  try {
    return (await $.session.usage()).rateLimits;
  } catch {
    // The failure is still worth telling without the time of the reset.
    return [];
  }
}

function noteTitle(mod: Mod, { session_id, session_title: title }: Event): void {
  if (!title || !session_id) return;
  mod.titles.set(session_id, title);
  if (session_id === mod.session) mod.shim?.describe(session_id, { title });
}

export function register(on: On): void {
  const mod: Mod = { titles: new Map() };
  let instructed = false;
  /** The session's latest state, and what closes the dialog that stands for it. */
  let state: { close?: () => void } = {};
  /** The server's tools, by the name that Claude Code gave each. */
  const tools = new Map<unknown, ToolSpec>();
  const calls = new PendingCalls();

  on("session.start", async ($, event, next) => {
    if (!mod.shim) {
      void runJobs();
      $.clock.every(FOLDER_INTERVAL, () => followFolder($, mod));
    }
    mod.shim ??= connect($, (replyId) => {
      if (!mod.turns?.isRunning) mod.turns?.start(`${replyId} at ${Date.now()}`);
    });
    mod.interactive = event.isInteractive || undefined;
    await mod.shim.registerTools(async (listed) => {
      for (const spec of listed) {
        const { tool } = await $.tool.register({ ...spec, name: TOOL_PREFIX + spec.name, isDeferred: false });
        tools.set(tool, spec);
      }
    });
    await followSession($, mod);
    return next(event);
  });
  on("session.end", async ($, event, next) => {
    const { sessionId = "", reason } = event;
    mod.turns = undefined;
    if (reason === "resume" || reason === "clear") {
      mod.shim?.tell(sessionId, "quit");
      mod.session = undefined;
      $.clock.after(SETTLE_TIME, () => followSession($, mod));
    } else if (mod.shim && (reason === "prompt_input_exit" || reason === "logout")) {
      await quitAtExit($, mod.shim, sessionId);
    } else mod.shim?.tell(sessionId, "end");
    return next(event);
  });

  on("prompt.compose", async ($, event, next) => {
    const result = await next(event);
    const text = await mod.shim?.instructionsFor(await $.session.id(), await $.session.cwd());
    if (!text || !Array.isArray(result.sections)) return result;
    instructed = true;
    return { ...result, sections: [...result.sections, { id: "inbox:rules", text, scope: "session" }] };
  });
  on("prompt.submit", async ($, event, next) => {
    if (!PERSON.includes(event.origin?.kind ?? "")) return next(event);
    await followSession($, mod);
    return mod.turns?.type(event.text ?? "", () => next(event)) ?? next(event);
  });
  on("turn.start", async ($, event, next) => {
    if (event.agentId) return next(event);
    await followSession($, mod);
    mod.turns?.start(event.turnId ?? `started at ${Date.now()}`);
    return next(event);
  });
  on("classic.Stop", (_, event, next) => {
    if (!event.agent_id) mod.turns?.note({ stop: event });
    return next(event);
  });
  on("classic.StopFailure", (_, event, next) => {
    if (!event.agent_id) mod.turns?.note({ failure: event });
    return next(event);
  });
  on("turn.complete", async ($, event, next) => {
    const { turns } = mod;
    if (event.agentId || !turns) return next(event);
    if (event.answer && !instructed) turns.shim.describe(turns.session, { lacks: NO_INSTRUCTIONS });
    turns.end(event, event.reason === "error" ? await rateLimits($) : []);
    return next(event);
  });
  on("session.compact", (_, event, next) => {
    const { turns } = mod;
    // A precomputed summary is made in the background, and holds nothing up.
    if (!turns || turns.isRunning || event.agentId || event.trigger === "precompute") return next(event);
    turns.shim.tell(turns.session, "busy");
    return next(event).finally(() => {
      if (!turns.isRunning) turns.shim.tell(turns.session, "idle");
    });
  });

  on("tool.call", async ($, event, next) => {
    const spec = tools.get(event.tool);
    if (!spec || !mod.shim) {
      const refused = (): void => calls.decide(event.tool_use_id);
      calls.add(event);
      next.signal.addEventListener("abort", () => {
        refused();
        if (!event.agentId) mod.turns?.note({ wasCallAborted: true });
      });
      return next(event).finally(refused);
    }
    const {
      tool: _tool,
      tool_use_id: _id,
      agentId: _agent,
      requestMeta: _meta,
      consent: _consent,
      ...input
    } = event;
    const [session, cwd] = [await $.session.id(), await $.session.cwd()];
    const where = { session, cwd, lasting: mod.interactive, signal: next.signal };
    const result = await mod.shim.call(spec.name, input, where);
    return result.isError ? { deny: resultText(result) } : { result: resultText(result) };
  });
  // A permission request does not say why it is made.
  on("tool.check", async (_, event, next) => {
    const verdict = await next(event);
    calls.noteVerdict(event.tool_use_id, verdict);
    return verdict;
  });
  // Nothing else tells which dialog was allowed in the terminal.
  on("tool.run", (_, event, next) => {
    calls.decide(event.tool_use_id, event);
    return next(event);
  });
  on("classic.SessionStart", (_, event, next) => {
    noteTitle(mod, event);
    return next(event);
  });
  on("classic.UserPromptSubmit", (_, event, next) => {
    noteTitle(mod, event);
    return next(event);
  });
  on("classic.PermissionRequest", async ($, event, next) => {
    // The person's own hooks come first. A headless run has no dialog, so waiting would only delay its refusal.
    const result = await next(event);
    const call = mod.interactive && !result?.decision && calls.claim(event);
    if (!call || !mod.shim) return result;
    state.close?.();
    // In a subagent's hook, the folder is the subagent's own.
    if (!event.agent_id) await followFolder($, mod);
    const decision = await askInbox($, mod.shim, event, call);
    return decision ? { ...result, decision } : result;
  });
  on("session.state", ($, event, next) => {
    state.close?.();
    const current: typeof state = state = {};
    if (event.status === "idle") $.clock.after(SETTLE_TIME, () => state === current && mod.turns?.settle());
    // Some dialogs raise no permission request, such as an MCP server's form. "dialog open" is a menu that the person opened.
    if (mod.interactive && event.waitingFor && event.waitingFor !== "dialog open") {
      $.clock.after(SETTLE_TIME, () => {
        if (state !== current || calls.hasDialog || !mod.session) return;
        current.close = mod.shim?.showDialog(mod.session, { kind: "question", onlyShown: UNKNOWN_DIALOG });
      });
    }
    return next(event);
  });
}
