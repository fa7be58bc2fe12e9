/**
 * Claude Code's mod. All its I/O goes through `$`. Claude Code refuses a whole mod that names an event it does not
 * have, so the least version has to have all of these. A glob would be safe from that, but slows each tool call by 10 ms.
 */
import { resultText, type ShimClient, TOOL_PREFIX, type ToolSpec } from "../shim_client.ts";
import { askInbox } from "./ask_inbox.ts";
import { connect } from "./connect.ts";
import { describeFolder, describeSession } from "./describe_session.ts";
import type { Engine, Event, On } from "./engine.ts";
import { runJobs } from "./outside_hooks.ts";
import { PendingCalls } from "./pending_calls.ts";

/** The person's own input: typed, sent by Remote Control, or passed in by a headless caller. */
const PERSON = ["composer", "bridge", "sdk"];
/** Milliseconds that Claude Code needs to give the next session its id, or to raise the request behind a wait. */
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
  /** Titles by session. At a resume one is told before the session starts. */
  titles: Map<string, string>;
}

/** The session's id, which `/clear` and `/resume` change with no new `session.start`. A new one is listed. */
async function currentSession($: Engine, mod: Mod): Promise<string> {
  const session = await $.session.id();
  if (mod.shim && session !== mod.session) {
    mod.session = session;
    mod.shim.tell(session, "start");
    mod.shim.describe(session, { title: mod.titles.get(session) });
    await describeSession($, mod.shim, session);
  }
  return session;
}

async function followFolder($: Engine, { shim, session }: Mod): Promise<void> {
  if (shim && session) await describeFolder($, shim, session);
}

function noteTitle(mod: Mod, { session_id, session_title: title }: Event): void {
  if (!title || !session_id) return;
  mod.titles.set(session_id, title);
  if (session_id === mod.session) mod.shim?.describe(session_id, { title });
}

export function register(on: On): void {
  const mod: Mod = { titles: new Map() };
  /** Without a terminal, a session that is fed on stdin looks the same as a one-shot run. */
  let interactive: true | undefined;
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
    mod.shim ??= connect($);
    interactive = event.isInteractive || undefined;
    await mod.shim.registerTools(async (listed) => {
      for (const spec of listed) {
        const { tool } = await $.tool.register({ ...spec, name: TOOL_PREFIX + spec.name, isDeferred: false });
        tools.set(tool, spec);
      }
    });
    await currentSession($, mod);
    return next(event);
  });
  on("session.end", ($, event, next) => {
    mod.shim?.tell(event.sessionId ?? "", "end");
    if (event.reason === "resume" || event.reason === "clear") {
      mod.session = undefined;
      $.clock.after(SETTLE_TIME, () => currentSession($, mod));
    }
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
    if (PERSON.includes(event.origin?.kind ?? "")) {
      mod.shim?.startTurn(await currentSession($, mod), { id: `${Date.now()}`, typed: "" });
    }
    return next(event);
  });
  on("turn.start", async ($, event, next) => {
    if (!event.agentId) mod.shim?.tell(await currentSession($, mod), "busy");
    return next(event);
  });
  on("turn.complete", async ($, event, next) => {
    if (event.agentId) return next(event);
    const session = await currentSession($, mod);
    const lastWords = typeof event.answer === "string" ? event.answer : "";
    mod.shim?.endTurn(session, { id: `${Date.now()}`, outcome: "finished", words: lastWords });
    mod.shim?.describe(session, { ...lastWords && !instructed && { lacks: NO_INSTRUCTIONS } });
    mod.shim?.tell(session, "idle");
    return next(event);
  });

  on("tool.call", async ($, event, next) => {
    const spec = tools.get(event.tool);
    if (!spec || !mod.shim) {
      const refused = (): void => calls.decide(event.tool_use_id);
      calls.add(event);
      next.signal.addEventListener("abort", refused);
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
    const where = { session, cwd, lasting: interactive, signal: next.signal };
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
    const call = interactive && !result?.decision && calls.claim(event);
    if (!call || !mod.shim) return result;
    state.close?.();
    // In a subagent's hook, the folder is the subagent's own.
    if (!event.agent_id) await followFolder($, mod);
    const decision = await askInbox($, mod.shim, event, call);
    return decision ? { ...result, decision } : result;
  });
  // Some dialogs raise no permission request, such as an MCP server's form. The session still waits at them.
  on("session.state", ($, event, next) => {
    state.close?.();
    const current: typeof state = state = {};
    // "dialog open" is a menu that the person opened.
    if (interactive && event.waitingFor && event.waitingFor !== "dialog open") {
      $.clock.after(SETTLE_TIME, () => {
        if (state !== current || calls.hasDialog || !mod.session) return;
        current.close = mod.shim?.showDialog(mod.session, { kind: "question", onlyShown: UNKNOWN_DIALOG });
      });
    }
    return next(event);
  });
}
