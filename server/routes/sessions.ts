/** Live sessions and their prompts. */
import { withOwnIds } from "../../core/machines/ids.ts";
import { dismissTurn, writeToSession } from "../../inbox/conversations/by_session.ts";
import { takeSnapshot } from "../../inbox/reviews/snapshots.ts";
import { answerPrompt, findPrompt, promptDeadline } from "../../inbox/sessions/answer_prompt.ts";
import { commandsOf, interrupt, runCommand, stepsOf } from "../../inbox/sessions/control.ts";
import { jumpTo } from "../../inbox/sessions/jump.ts";
import { listSessions } from "../../inbox/sessions/list_sessions.ts";
import { coversMachines } from "../guards.ts";
import { joinedSessions } from "../machines/joined_sessions.ts";
import { OK, type Operations } from "./operation.ts";

export const sessionOperations = {
  async "GET /sessions"(call) {
    const own = listSessions(call.inbox);
    return { sessions: coversMachines(call) ? await joinedSessions(call.instance.machines, own) : own };
  },
  "GET /sessions/changes"(call) {
    const list = coversMachines(call) ? call.instance.machines.sessions : call.inbox.live.list;
    return withOwnIds(list.changesAfter(call.query.after));
  },
  "POST /sessions/:id/message": ({ inbox, params, body }) => ({
    reply: writeToSession(inbox, params.id, body),
  }),
  "POST /sessions/:id/dismiss"({ inbox, params, body }) {
    dismissTurn(inbox, params.id, body.known_since);
    return OK;
  },
  "POST /sessions/:id/jump": ({ inbox, params }) => jumpTo(inbox, params.id).then(() => OK),
  "GET /sessions/:id/steps": ({ inbox, params, query }) => stepsOf(inbox, params.id, query.after),
  "POST /sessions/:id/interrupt": ({ inbox, params, body }) =>
    interrupt(inbox, params.id, body.known_since).then(() => OK),
  "GET /sessions/:id/commands": ({ inbox, params }) => commandsOf(inbox, params.id),
  "POST /sessions/:id/commands": ({ inbox, params, body }) =>
    runCommand(inbox, params.id, body).then(() => OK),
  "POST /sessions/:id/changes": ({ inbox, params, body }) => takeSnapshot(inbox, params.id, body.base),
  "GET /prompts/:id": ({ inbox, params }) => findPrompt(inbox, params.id).card,
  "GET /prompts/:id/deadline": ({ inbox, params }) => promptDeadline(inbox, params.id),
  "POST /prompts/:id/answer": async ({ inbox, params, body }) => ({
    ...OK,
    confirmed: await answerPrompt(inbox, params.id, body),
  }),
} satisfies Partial<Operations>;
