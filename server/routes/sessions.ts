/** The person's routes for live sessions and their prompts. */
import { Hono } from "hono";
import { promptAnswerRequest, turnRequest, writeFirstRequest } from "../../core/requests.ts";
import { answerPrompt, promptDeadline } from "../../inbox/sessions/answer_prompt.ts";
import { checkSameTurn, findSession } from "../../inbox/sessions/find_session.ts";
import { jumpTo } from "../../inbox/sessions/jump.ts";
import { listSessions } from "../../inbox/sessions/list_sessions.ts";
import { writeFirst } from "../../inbox/sessions/write_first.ts";
import { nothing, readBody } from "../body.ts";
import { coversMachines } from "../guards.ts";
import type { Instance } from "../instance.ts";
import { joinedSessions } from "../machines/joined.ts";

export function sessionRoutes(instance: Instance): Hono {
  const { inbox } = instance;
  return new Hono()
    .get("/sessions", (c) => {
      const own = listSessions(inbox);
      return c.json({ sessions: coversMachines(c) ? joinedSessions(instance.machines, own) : own });
    })
    .post("/sessions/:id/message", async (c) => {
      const request = await readBody(instance, c, writeFirstRequest);
      return c.json({ reply: writeFirst(inbox, c.req.param("id"), request) });
    })
    .post("/sessions/:id/dismiss", async (c) => {
      const { known_since } = await readBody(instance, c, turnRequest);
      const report = findSession(inbox, c.req.param("id"));
      checkSameTurn(report, known_since);
      inbox.live.settleTurn(report.session);
      return c.json({ ok: true });
    })
    .post("/sessions/:id/jump", async (c) => {
      await readBody(instance, c, nothing);
      await jumpTo(inbox, c.req.param("id"));
      return c.json({ ok: true });
    })
    .get("/prompts/:id/deadline", (c) => c.json(promptDeadline(inbox, c.req.param("id"))))
    .post("/prompts/:id/answer", async (c) => {
      const request = await readBody(instance, c, promptAnswerRequest);
      return c.json({ ok: true, confirmed: await answerPrompt(inbox, c.req.param("id"), request) });
    });
}
