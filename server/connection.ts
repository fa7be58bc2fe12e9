/** The server's end of one shim's connection. core/connection.ts has its methods. */
import * as z from "zod";
import { type ConnectedShim, SERVER_PARAMS, type ServerMethods } from "../core/connection.ts";
import { parseInput } from "../core/input.ts";
import type { Channel } from "../core/rpc/channel.ts";
import { checked } from "../core/rpc/checked.ts";
import { Peer, serving } from "../core/rpc/peer.ts";
import { OtherClock } from "../core/sessions/clock.ts";
import { dialog } from "../core/sessions/report.ts";
import { fitsLimits } from "../core/sessions/within_limits.ts";
import { oneLine } from "../core/text.ts";
import { followFacts, followLeaving } from "../inbox/conversations/follow.ts";
import { storeTurn } from "../inbox/conversations/store_turn.ts";
import { report } from "../inbox/delivery/steps.ts";
import { dueTo, takeWakes } from "../inbox/delivery/wakes.ts";
import { storeDiff } from "../inbox/reviews/snapshots.ts";
import type { Reporter } from "../inbox/sessions/reported_sessions.ts";
import { GRACE } from "../inbox/sessions/presence.ts";
import { sentIn } from "../inbox/threads/sent_in.ts";
import { callTool, type Service } from "../mcp/call_tool.ts";

/** How long a shim may take over a request, in milliseconds. */
const REQUEST_TIMEOUT = 8_000;

const boundedDialog = dialog.check(z.refine(fitsLimits, "It is too large"));

export function serveConnection(service: Service, channel: Channel): void {
  const { inbox, explain } = service;
  const { presence, live, holds, watch } = inbox;
  const reporter: Reporter = {
    clock: new OtherClock(),
    hasJoined: (session) => sessions.has(session),
    fetchDialog: (id) =>
      reporter.request("dialog", { id }).then((given) => given && parseInput(boundedDialog, given)),
    request: (method, params, timeout = REQUEST_TIMEOUT) => peer.request(method, params, { timeout }),
  };
  /** The sessions that this process has joined, each with what ends the watch on its wakes. */
  const sessions = new Map<string, AbortController>();

  async function announceWakes(session: string, signal: AbortSignal): Promise<void> {
    let told: string | undefined;
    const news = (): string | false => {
      const due = JSON.stringify(dueTo(inbox, session));
      return due !== told && due;
    };
    while ((told = await watch.until(news, { signal, topics: [session] }))) {
      peer.notify("due", JSON.parse(told));
    }
  }

  function part(session: string, grace: number): void {
    sessions.get(session)?.abort();
    sessions.delete(session);
    live.remove(reporter, session);
    presence.part(session, channel, grace);
    followLeaving(inbox, session, grace);
  }

  const handlers = checked<ServerMethods>(SERVER_PARAMS, {
    async call({ name, input, facts }, { signal }) {
      const way = { kind: "connection", owner: channel } as const;
      const called = await callTool(service, name, input, { way, shim: facts, signal });
      // A server whose data folder was removed is about to exit. Cut off, the shim takes the call to a new one.
      if (called.result.isError && !inbox.writer.lock.intact()) channel.close();
      return called;
    },
    join({ session, fault, ...membership }) {
      sessions.get(session)?.abort();
      const joined = new AbortController();
      sessions.set(session, joined);
      presence.join(session, channel, { ...membership, fault: fault && oneLine(fault, 500) });
      if (membership.wakes) announceWakes(session, joined.signal).catch(explain);
    },
    async describe({ report, clock }) {
      reporter.clock.hear(clock);
      await live.describe(reporter, report);
      followFacts(inbox, report.session);
    },
    turn: (news) => inbox.pendingWrites.add(news.facts.session, () => storeTurn(inbox, news, reporter)),
    diff: (params) => storeDiff(inbox, params),
    leave: ({ session }) => part(session, 0),
    take: ({ attempts }) => takeWakes(inbox, attempts, channel),
    spend: ({ attempts }) => attempts.every((each) => inbox.claims.spend(each) === "pending"),
    report: (params) => ({ saved: report(inbox, params, channel) }),
    sent: ({ thread_id, session }) => sentIn(inbox, thread_id, session),
    log: ({ text }) => inbox.log(`shim: ${oneLine(text, 500)}`),
  });
  const peer = new Peer<ConnectedShim>(channel.send, {
    incoming: serving(handlers, explain),
    closed() {
      for (const session of [...sessions.keys()]) part(session, GRACE.drop);
      holds.endAllOf(channel);
      channel.close();
    },
  });
  channel.listen(peer);
}
