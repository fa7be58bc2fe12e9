/**
 * Claude Code's mod. All its I/O goes through `$`. Claude Code refuses a whole mod that names an event it does not
 * have, so the least version has to have all of these. A glob would be safe from that, but slows each tool call by 10 ms.
 */
import { resultText, type ShimClient, TOOL_PREFIX, type ToolSpec } from "../shim_client.ts";
import { askInbox } from "./ask_inbox.ts";
import { readsAttachedFile } from "./attached_files.ts";
import { connect, quitAtExit } from "./connect.ts";
import { describeFolder, describeSession } from "./describe_session.ts";
import { argumentsOf, type Engine, type Event, type Fields, type On } from "./engine.ts";
import { type Grant, isGranted } from "./grants.ts";
import { runJobs } from "./outside_hooks.ts";
import { PendingCalls } from "./pending_calls.ts";
import { modeAtStart } from "./plan_modes.ts";
import { asksByDefault } from "./reasons.ts";
import { STOPPED } from "./stop_turn.ts";
import { Turns } from "./turns.ts";
import { rateLimits, tellUsage } from "./usage.ts";

/** The person's own input: typed, sent by Remote Control, or passed in by a headless caller. */
const PERSON = ["composer", "bridge", "sdk"];
/** Milliseconds that Claude Code needs to give the next session its id, to raise the request behind a wait, or to start a queued turn. */
const SETTLE_TIME = 1_000;
/** How often the folder and a running turn's usage are read, in milliseconds. No one event tells of a shell's `cd`, of `/cd` and of a worktree. */
const READ_INTERVAL = 2_000;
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
  /** The last permission mode that was seen, other than planning. */
  mode?: string;
  /** What the person has allowed for the rest of the listed session. */
  grants: Grant[];
  /** What the listed session's model is told of the Inbox. */
  instructions?: string;
}

/** Lists the session if it is new. `/clear`, `/resume` and a fork change its id with no new `session.start`. */
async function followSession($: Engine, mod: Mod): Promise<void> {
  const session = await $.session.id();
  if (mod.shim && session !== mod.session) {
    Object.assign(mod, { session, turns: new Turns(mod.shim, session), instructions: undefined, grants: [] });
    mod.shim.tell(session, "start");
    mod.shim.describe(session, { title: mod.titles.get(session) });
    await describeSession($, mod.shim, session, mod.interactive ?? false);
    tellUsage($, mod.turns);
  }
}

async function followFolder($: Engine, { shim, session }: Mod): Promise<void> {
  if (shim && session) await describeFolder($, shim, session);
}

async function callInbox(
  $: Engine,
  shim: ShimClient,
  { name }: ToolSpec,
  event: Event,
  lasting: true | undefined,
  signal: AbortSignal,
): Promise<Fields> {
  const [session, cwd] = await Promise.all([$.session.id(), $.session.cwd()]);
  const result = await shim.call(name, argumentsOf(event), { session, cwd, lasting, signal });
  return result.isError ? { deny: resultText(result) } : { result: resultText(result) };
}

function noteMode(mod: Mod, { permission_mode: mode, agent_id }: Event): void {
  if (mode && mode !== "plan" && !agent_id) mod.mode = mode;
}

function noteTitle(mod: Mod, { session_id, session_title: title }: Event): void {
  if (!title || !session_id) return;
  mod.titles.set(session_id, title);
  if (session_id === mod.session) mod.shim?.describe(session_id, { title });
}

export function register(on: On): void {
  const mod: Mod = { titles: new Map(), grants: [] };
  let instructed = false;
  /** The session's latest state, and what closes the dialog that stands for it. */
  let state: { close?: () => void } = {};
  /** The server's tools, by the name that Claude Code gave each. */
  const tools = new Map<unknown, ToolSpec>();
  const calls = new PendingCalls();

  on("session.start", async ($, event, next) => {
    if (!mod.shim) {
      void runJobs();
      $.clock.every(READ_INTERVAL, () => {
        if (mod.turns?.isRunning) tellUsage($, mod.turns);
        return followFolder($, mod);
      });
      if (event.isInteractive) void modeAtStart($).then((mode) => mod.mode ??= mode);
    }
    mod.shim ??= connect($, () => mod.turns);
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
    Object.assign(mod, { turns: undefined, instructions: undefined, grants: [] });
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
    const text = mod.instructions ||= await mod.shim?.instructionsFor(
      await $.session.id(),
      await $.session.cwd(),
    );
    if (!text || !Array.isArray(result.sections)) return result;
    instructed = true;
    return { ...result, sections: [...result.sections, { id: "inbox:rules", text, scope: "session" }] };
  });
  on("prompt.submit", async ($, event, next) => {
    const { origin, command, context = [] } = event;
    const isFromInbox = command !== undefined && origin?.name === "inbox";
    if (!isFromInbox && !PERSON.includes(origin?.kind ?? "")) return next(event);
    await followSession($, mod);
    const told = mod.turns?.wasStopped ? { ...event, context: [...context, STOPPED] } : event;
    return mod.turns?.type(event.text ?? "", () => next(told)) ?? next(event);
  });
  on("turn.start", async ($, event, next) => {
    if (event.agentId) return next(event);
    await followSession($, mod);
    mod.turns?.start(event.turnId ?? `started at ${Date.now()}`, event.turnId);
    return next(event);
  });
  on("classic.Stop", (_, event, next) => {
    if (!event.agent_id) mod.turns?.note({ stop: event });
    noteMode(mod, event);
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
    tellUsage($, turns);
    return next(event);
  });
  on("session.compact", ($, event, next) => {
    const { turns } = mod;
    // A precomputed summary is made in the background, and holds nothing up.
    if (!turns || turns.isRunning || event.agentId || event.trigger === "precompute") return next(event);
    turns.shim.tell(turns.session, "busy");
    return next(event).finally(() => {
      $.clock.after(SETTLE_TIME, () => tellUsage($, turns));
      if (!turns.isRunning) turns.shim.tell(turns.session, "idle");
    });
  });
  // With this matcher, a response that only calls tools costs no hook.
  on("session.append", { door: "response", message: { content: { type: "text" } } }, (_, event, next) => {
    if (!event.agentId) mod.turns?.steps.say(event);
    return next(event);
  });

  on("tool.call", ($, event, next) => {
    const spec = tools.get(event.tool);
    const steps = event.agentId ? undefined : mod.turns?.steps;
    const watched = (result: Promise<Fields>): Promise<Fields> => steps?.watch(event, result) ?? result;
    if (spec && mod.shim) return watched(callInbox($, mod.shim, spec, event, mod.interactive, next.signal));
    const refused = (): void => calls.decide(event.tool_use_id);
    calls.add(event);
    next.signal.addEventListener("abort", () => {
      refused();
      if (!event.agentId) mod.turns?.note({ wasCallAborted: true });
    });
    return watched(next(event).finally(refused));
  });
  on("tool.check", async ($, event, next) => {
    const verdict = await next(event);
    // A permission request does not say why it is made.
    calls.noteVerdict(event.tool_use_id, verdict);
    const isAllowed = asksByDefault(verdict) &&
      (await readsAttachedFile($, mod.shim, event) || await isGranted($, mod.grants, event, verdict));
    return isAllowed ? { decision: "allow" } : verdict;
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
    noteMode(mod, event);
    noteTitle(mod, event);
    return next(event);
  });
  on("classic.PermissionRequest", async ($, event, next) => {
    // The person's own hooks come first. A headless run has no dialog, so waiting would only delay its refusal.
    const result = await next(event);
    noteMode(mod, event);
    const call = mod.interactive && !result?.decision && calls.claim(event);
    if (!call || !mod.shim) return result;
    state.close?.();
    // In a subagent's hook, the folder is the subagent's own.
    if (!event.agent_id) await followFolder($, mod);
    const decision = await askInbox($, mod.shim, event, call, mod);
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
