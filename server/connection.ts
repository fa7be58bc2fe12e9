/** The server's end of one shim's connection. core/connection.ts has its methods. */
import { JSONRPCClient, JSONRPCServer, JSONRPCServerAndClient } from "json-rpc-2.0";
import * as z from "zod";
import type { Channel, ServerMethods } from "../core/connection.ts";
import { REPORTED_STEPS } from "../core/delivery/machine.ts";
import { parseInput } from "../core/input.ts";
import { attempt, name } from "../core/requests.ts";
import { oneLine } from "../core/text.ts";
import { report } from "../inbox/delivery/steps.ts";
import { dueTo, takeWakes } from "../inbox/delivery/wakes.ts";
import type { Reporter } from "../inbox/sessions/live.ts";
import { GRACE } from "../inbox/sessions/presence.ts";
import { sentIn } from "../inbox/threads/sent_in.ts";
import { callTool, type Service, shimFacts } from "../mcp/call_tool.ts";
import { sessionReport } from "./session_report.ts";

/** How long a shim may take over a request, in milliseconds. */
const REQUEST_TIMEOUT = 8_000;

const PARAMS: { [Method in keyof ServerMethods]: z.ZodType<ServerMethods[Method][0]> } = {
  call: z.object({
    callId: z.int(),
    name: z.string(),
    input: z.record(z.string(), z.unknown()),
    facts: shimFacts,
  }),
  cancel: z.object({ callId: z.int() }),
  join: z.object({
    session: name,
    wakes: z.boolean(),
    ownOnly: z.boolean().optional(),
    fault: z.string().optional(),
  }),
  describe: sessionReport,
  leave: z.object({ session: name }),
  take: z.object({ attempts: z.array(attempt) }),
  spend: z.object({ attempts: z.array(attempt) }),
  report: attempt.extend({ step: z.enum(REPORTED_STEPS), taken: z.boolean().optional() }),
  sent: z.object({ thread_id: name }),
  log: z.object({ text: z.string() }),
};

export function serveConnection(service: Service, channel: Channel): void {
  const { inbox, explain } = service;
  const { presence, live, holds, watch } = inbox;
  const options = { errorListener: (_: string, error: unknown): void => void explain(error) };
  const client = new JSONRPCClient((message) => channel.send(JSON.stringify(message)));
  const rpc = new JSONRPCServerAndClient(new JSONRPCServer(options), client, options);
  const reporter: Reporter = {
    request: async (method, params) => await rpc.timeout(REQUEST_TIMEOUT).request(method, params),
  };
  /** The sessions that this process has joined, each with what ends the watch on its wakes. */
  const sessions = new Map<string, AbortController>();
  const calls = new Map<number, AbortController>();

  function serve<Method extends keyof ServerMethods>(
    method: Method,
    handle: (
      params: ServerMethods[Method][0],
    ) => ServerMethods[Method][1] | Promise<ServerMethods[Method][1]>,
  ): void {
    rpc.addMethod(method, (params) => handle(parseInput(PARAMS[method], params)));
  }

  async function announceWakes(session: string, signal: AbortSignal): Promise<void> {
    let told: string | undefined;
    const news = (): string | false => {
      const due = JSON.stringify(dueTo(inbox, session));
      return due !== told && due;
    };
    while ((told = await watch.until(news, { signal, topics: [session] }))) {
      rpc.notify("due", JSON.parse(told));
    }
  }

  function part(session: string, grace: number): void {
    sessions.get(session)?.abort();
    sessions.delete(session);
    live.remove(reporter, session);
    presence.part(session, channel, grace);
  }

  serve("call", async ({ callId, name, input, facts }) => {
    const { signal } = calls.getOrInsert(callId, new AbortController());
    const called = await callTool(service, name, input, {
      way: { kind: "connection", owner: channel },
      shim: facts,
      signal,
    });
    calls.delete(callId);
    // A server whose data folder was removed is about to exit. Cut off, the shim takes the call to a new one.
    if (called.result.isError && !inbox.writer.lock.intact()) channel.close();
    return called;
  });
  serve("cancel", ({ callId }) => calls.get(callId)?.abort());
  serve("join", ({ session, fault, ...membership }) => {
    sessions.get(session)?.abort();
    const joined = new AbortController();
    sessions.set(session, joined);
    presence.join(session, channel, { ...membership, fault: fault && oneLine(fault, 500) });
    if (membership.wakes) announceWakes(session, joined.signal).catch(explain);
  });
  serve("describe", (report) => {
    if (sessions.has(report.session)) live.describe(reporter, report);
  });
  serve("leave", ({ session }) => part(session, 0));
  serve("take", ({ attempts }) => takeWakes(inbox, attempts, channel));
  serve("spend", ({ attempts }) => attempts.every((each) => inbox.claims.spend(each) === "pending"));
  serve("report", (params) => ({ saved: report(inbox, params, channel) }));
  serve("sent", ({ thread_id }) => sentIn(inbox, thread_id));
  serve("log", ({ text }) => inbox.log(`shim: ${oneLine(text, 500)}`));

  const receive = async (text: string): Promise<void> => await rpc.receiveAndSend(JSON.parse(text));
  channel.listen({
    message: (text) => void receive(text).catch(explain),
    closed() {
      for (const call of calls.values()) call.abort();
      for (const session of [...sessions.keys()]) part(session, GRACE.drop);
      rpc.rejectAllPendingRequests("The connection ended.");
      holds.endAllOf(channel);
    },
  });
}
