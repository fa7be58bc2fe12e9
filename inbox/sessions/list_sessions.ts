/** The live sessions as the person sees them. */
import { basename } from "node:path";
import { resumeCommand } from "../../core/sessions/abilities.ts";
import { promptOf } from "../../core/sessions/prompt.ts";
import type { SessionReport } from "../../core/sessions/report.ts";
import type { Session } from "../../core/sessions/wire.ts";
import { shortHash } from "../../store/ids.ts";
import type { Inbox } from "../inbox.ts";

/** A question mark in Latin, CJK or Arabic script, with whatever emphasis, quote, bracket or emoji closes the sentence. */
const ENDS_IN_QUESTION = /[?？؟][^\p{L}\p{N}`]{0,12}$/u;

function sessionView({ live, history, presence, hosts }: Inbox, report: SessionReport): Session {
  const { session, host, name, title, root, worktree, branch, lastWords, steers, hasPane, lacks } = report;
  const prompts = live.reportsOf(session).flatMap(([, { dialogs }]) => dialogs).map(promptOf)
    .sort((a, b) => a.at.localeCompare(b.at));
  const state = prompts.length ? "blocked" : report.state;
  const wakes = presence.members(session).some(({ wakes, fault }) => wakes && !fault);
  return {
    id: shortHash(session),
    session,
    host,
    name,
    title,
    project: history.project(history.folderAt(root)) ?? { id: null, name: basename(root) || root, root },
    worktree,
    branch,
    state,
    since: prompts[0]?.at ?? report.since,
    last_words: lastWords,
    asks: state === "idle" && ENDS_IN_QUESTION.test(lastWords ?? "") && !live.isSettled(report),
    wakes,
    steers: steers && wakes,
    has_pane: hasPane,
    resume: resumeCommand(hosts.get(host), session, worktree),
    lacks,
    prompts,
  };
}

function urgencyOf({ state, asks }: Session): number {
  return asks ? 1 : { blocked: 0, working: 2, idle: 3, unknown: 4 }[state];
}

/** Those that need the person first, the longest wait at the top. */
export function byUrgency(a: Session, b: Session): number {
  return urgencyOf(a) - urgencyOf(b) || a.since.localeCompare(b.since);
}

export function listSessions(inbox: Inbox): Session[] {
  return inbox.live.sessions.flatMap((session) => inbox.live.latest(session) ?? [])
    .map((report) => sessionView(inbox, report)).sort(byUrgency);
}
