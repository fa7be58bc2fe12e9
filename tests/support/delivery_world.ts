/**
 * Several shims and one server in the test's own process. All their code is real, and so are the logs, leases and
 * claims. The test moves the clock, each message and each answer of a host, so whatever it does not move is paused.
 */
import { cpSync } from "node:fs";
import { join } from "node:path";
import { AgentClient } from "../../agent/agent_client.ts";
import { Connection } from "../../agent/connection.ts";
import { Couriers } from "../../agent/delivery/couriers.ts";
import { InboxError } from "../../core/errors.ts";
import { followDepartures } from "../../inbox/delivery/take_over.ts";
import { serveConnection } from "../../server/connection.ts";
import { Claim } from "../../store/claim.ts";
import { writeRegistry } from "../../store/registry.ts";
import { remove } from "../../system/files.ts";
import { TemporaryInbox } from "./history.ts";

export async function settle() {
  for (let i = 0; i < 60; i++) await null;
}

/** A connection whose messages wait until they are moved. Each end learns of a break by itself. */
class Wire {
  toServer = [];
  toShim = [];
  handlers = {};
  /** The server has heard the shim join its session, and has not seen the connection end. */
  joined = false;
  broken = false;

  end(name, out) {
    return {
      send: (text) => this.broken || out.push(text),
      close: () => this.break(),
      listen: (handlers) => this.handlers[name] = handlers,
    };
  }

  /** What the server had sent still reaches the shim, and what it had not read is lost. */
  break() {
    if (this.broken) return;
    [this.broken, this.joined, this.toServer.length] = [true, false, 0];
    this.toShim.push(null);
    this.handlers.server.closed();
  }

  moveToServer() {
    const text = this.toServer.shift();
    if (text === undefined) return;
    this.joined ||= text.includes('"method":"join"');
    this.handlers.server.message(text);
  }

  moveToShim() {
    if (!this.toShim.length || !this.handlers.shim) return;
    const text = this.toShim.shift();
    if (text === null) this.handlers.shim.closed();
    else this.handlers.shim.message(text);
  }
}

class Process {
  /** What is waiting for the test to let it go on. */
  gates = [];
  claims = [];
  calls = new Set();
  refusal = null;
  /** While it is paused it dials nobody, and the test moves nothing of it. */
  paused = false;

  /** A script runs in a sandbox that lets it write nothing. */
  constructor(world, session, isScript) {
    Object.assign(this, { world, session, isScript });
    // A path of its own to the data folder, which says whose a claim is, and which a kill takes away.
    this.dir = join(world.dir, `process-${world.byDir.size}`);
    Deno.symlinkSync(world.dir, this.dir);
    world.byDir.set(this.dir, this);
    const dial = () => this.dead ? new Promise(() => {}) : Promise.resolve(this.#connect());
    this.connection = new Connection({ dial, dialOrStart: dial });
    this.connection.log = (text) => this.dead || world.problems.push(text);
    this.client = new AgentClient(this.dir, this.connection);
    const host = {
      put: ({ text }) => this.gated(() => this.refusal ?? this.#wake(text)),
      find: ({ reply_id }) =>
        this.gated(() => {
          const found = world.got.some((each) =>
            each.session === session && each.how === "wake" && each.text.includes(reply_id)
          );
          return world.canFind ? found : undefined;
        }),
    };
    if (isScript) this.connection.join(session, { wakes: false, ownOnly: true });
    else this.couriers = new Couriers({ dir: this.dir, connection: this.connection, hostId: "host", host });
    this.tell("start");
  }

  #wake(wakes) {
    for (const text of wakes.split("\n\n---\n\n")) {
      this.world.got.push({
        session: this.session,
        text,
        how: "wake",
        repeat: text.includes("may have had it"),
      });
    }
    return "delivered";
  }

  #connect() {
    if (this.paused || (this.wire && !this.wire.broken)) return undefined;
    const wire = this.wire = new Wire();
    serveConnection(this.world.service, wire.end("server", wire.toShim));
    return wire.end("shim", wire.toServer);
  }

  /** There is a gate before and after each effect on the session. */
  async gated(effect) {
    const gate = () => new Promise((open) => this.gates.push(open));
    await gate();
    const result = effect();
    await gate();
    return result;
  }

  tell(event) {
    if (event === "input") this.couriers?.of(this.session).input();
    else this.couriers?.hear(this.session, event);
  }

  call(name, input) {
    const { session, world } = this;
    const cancel = new AbortController();
    const caller = {
      session,
      name: session,
      host: null,
      workspace: { root: "/work", worktree: "/work", branch: null },
      wakes: false,
    };
    const receive = ({ structuredContent: data, content }) =>
      this.gated(() => {
        const isRolledBack = input.thread_id && world.lostThreads.has(input.thread_id);
        if (!data && !isRolledBack) world.problems.push(content[0].text);
        for (
          const { body, repeat } of data?.reply && !cancel.signal.aborted ? [data.reply, ...data.later] : []
        ) {
          world.got.push({ session, text: body, how: "wait", repeat });
        }
        return !cancel.signal.aborted;
      });
    const holdUp = this.couriers?.of(session).call();
    this.calls.add(cancel);
    void this.client.callTool(name, input, caller, receive, cancel.signal)
      .catch((error) => error.code === "inbox_unavailable" || this.dead || world.problems.push(error))
      .finally(() => (this.calls.delete(cancel), holdUp?.[Symbol.dispose]()));
  }

  get hasWork() {
    return !this.paused && this.gates.length + this.wire.toServer.length + this.wire.toShim.length > 0;
  }

  /** Nothing of it runs after this, and the kernel frees its locks. */
  kill() {
    this.dead = true;
    for (const claim of this.claims) {
      if (!claim.freed) claim[Symbol.dispose]();
      claim.setState = () => {};
    }
    Deno.removeSync(this.dir);
    this.wire?.break();
  }
}

export class World extends TemporaryInbox {
  byDir = new Map();
  problems = [];
  /** Each time that a session got a text, how, and whether it was marked as a repeat. */
  got = [];
  /** The ids of the threads that a restore took away. */
  lostThreads = new Set();
  #tryClaim = Claim.try;

  constructor(canFind) {
    super();
    this.canFind = canFind;
    writeRegistry(this.dir, { pid: 1, port: 1, token: "t", serverSession: "s" });
    Claim.try = (dir, attempt) => {
      if (this.byDir.get(dir)?.isScript) throw new Deno.errors.PermissionDenied();
      const claim = this.#tryClaim(dir, attempt);
      if (!claim) return claim;
      claim[Symbol.dispose] = () => claim.freed ||= (claim.lock[Symbol.dispose](), true);
      this.byDir.get(dir)?.claims.push(claim);
      return claim;
    };
  }

  reopen(meanwhile) {
    // A server that has ended sees nobody go.
    if (this.inbox) this.inbox.presence.onGone = undefined;
    const inbox = super.reopen(meanwhile);
    followDepartures(inbox);
    return inbox;
  }

  backUp() {
    remove(join(this.dir, "backup"));
    cpSync(join(this.dir, "projects"), join(this.dir, "backup"), { recursive: true });
  }

  restore() {
    remove(join(this.dir, "projects"));
    cpSync(join(this.dir, "backup"), join(this.dir, "projects"), { recursive: true });
  }

  get service() {
    const explain = (error) => {
      if (error instanceof InboxError) return error;
      if (error.name !== "AbortError") this.problems.push(error);
      return new InboxError("inbox_unavailable", "The call was cancelled.");
    };
    return { inbox: this.inbox, url: "", explain };
  }

  launch(session, isScript) {
    return new Process(this, session, isScript);
  }

  [Symbol.dispose]() {
    for (const process of this.byDir.values()) if (!process.dead) process.kill();
    Claim.try = this.#tryClaim;
    super[Symbol.dispose]();
  }
}
