/**
 * Notifiers, windows and a link between two machines, in virtual time. The notifier and the threads' states are the real ones.
 * Only the clock, the disk and the outlets are the test's.
 */
import { setImmediate } from "node:timers";
import { waitsOf } from "../../core/attention/waits.ts";
import { applyLine } from "../../core/thread/apply_line.ts";
import { Notifier } from "../../server/notices/notifier.ts";
import { WaitCopy } from "../../server/notices/wait_list.ts";

/** In milliseconds: how long a message takes between the server and a window, or between two machines. */
const LATENCY = 40;

export class World {
  now = 0;
  /** Each notification that reached the person, with its `outlet`, its time `at`, and the `names` of its waits. */
  shown = [];
  #timers = [];

  after(delay, run) {
    const timer = { at: this.now + delay, run };
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer);
    return () => timer.run = null;
  }

  async pass(time) {
    const end = this.now + time;
    while (this.#timers[0]?.at <= end) {
      const { at, run } = this.#timers.shift();
      if (!run) continue;
      this.now = at;
      run();
      await new Promise(setImmediate);
    }
    this.now = end;
  }

  /** What has been shown since the last call, each as "outlet: body". */
  news() {
    return this.shown.splice(0).map(({ outlet, body }) => `${outlet}: ${body}`);
  }
}

export class Machine {
  settings = { desktop_notifications: true, finished_turn_notifications: true };
  /** Why each outlet fails, while it does. */
  broken = {};
  tries = { desktop: 0, command: 0 };
  faults = [];
  windows = new Set();
  #threads = new Map();
  #posts = new Map();
  #prompts = new Map();
  #ledger = { told: new Set(), waived: new Set(), pushed: new Set() };
  #seq = 0;
  #link;
  #joiner;

  constructor(world, name = "") {
    Object.assign(this, { world, name });
    this.restart();
  }

  /** The timers of the notifier before die with it, and only the ledger stays. */
  restart() {
    const [{ world }, after] = [this, this.notifier?.after ?? null];
    const far = this.#link?.far;
    this.cut();
    const notifier = this.notifier = new Notifier({
      clock: {
        now: () => world.now,
        after: (delay, run) => world.after(delay, () => this.notifier === notifier && run()),
      },
      ledger: {
        has: (list, name) => this.#ledger[list].has(name),
        add: (list, names) => {
          for (const name of names) this.#ledger[list].add(name);
          const isOfList = ({ outlet, names }) => !names && (outlet === "command") === (list === "pushed");
          if (list !== "waived") Object.assign(world.shown.findLast(isOfList) ?? {}, { names });
        },
      },
      settings: () => this.settings,
      recheck() {},
      newsOf: ({ key, kind }) => ({ agent: key, project: "shop", subject: kind }),
      takeFar: (_, keys, claim) => this.#link.far.notifier.take(keys, claim),
      desktop: (notification) => this.#use("desktop", notification),
      command: (notification) => this.#use("command", notification),
      changed: () => this.windows.forEach((window) => window.reportSoon()),
      fault: (error) => this.faults.push(error),
    });
    notifier.setCommand(after);
    for (const id of new Set([...this.#threads.keys(), ...this.#prompts.keys()])) this.#look(id);
    for (const window of this.windows) window.reportSoon();
    if (far) this.join(far);
  }

  join(far) {
    const copy = new WaitCopy(far.name, this.notifier);
    const link = this.#link = { far, copy, takeBack: far.notifier.leaveToJoiner() };
    far.#joiner = () =>
      this.world.after(
        LATENCY,
        () => this.#link === link && copy.apply(far.notifier.own.changesAfter(copy.cursor)),
      );
    far.#joiner();
  }

  cut() {
    this.#link?.copy.clear();
    this.#link?.takeBack();
    this.#link = undefined;
  }

  get isLinked() {
    return Boolean(this.#link);
  }

  /** Raises a wait in a thread, a new one by default. It returns the wait's names, and the ways in which the person ends it. */
  raise(kind, id = `thread-${this.#seq++}`) {
    const author = { session: id };
    const matter = (key, ends) => ({
      kind,
      id,
      key,
      name: this.#named(key),
      thread: this.#named(id),
      ...ends,
    });
    if (kind === "prompt") {
      const prompt = { id: `prompt-${this.#seq++}` };
      const set = (prompts) => (this.#prompts.set(id, prompts), this.#look(id));
      set([...this.#prompts.get(id) ?? [], prompt]);
      return matter(prompt.id, {
        answer: () => set(this.#prompts.get(id).filter((each) => each !== prompt)),
      });
    }
    const isTurn = kind === "turn" || kind === "failure";
    if (isTurn && !this.#threads.has(id)) this.#append(id, "conversation", { author });
    const questions = kind === "question" ? [{ key: "q", stopped: null, holds_up: [] }] : [];
    const seq = isTurn
      ? this.#append(id, "turn_end", { outcome: kind === "turn" ? "finished" : "failed", waits: true })
      : this.#append(id, "message", { author, questions, supersedes: [] });
    return matter(`${id} ${seq}`, {
      see: () => this.#append(id, "seen", { seq }),
      answer: () => isTurn ? this.#append(id, "typed") : this.#append(id, "resolution", { by: "person" }),
    });
  }

  #named(id) {
    return this.name ? `${this.name}:${id}` : id;
  }

  #append(thread_id, kind, record) {
    const seq = ++this.#seq;
    const line = { id: `line-${seq}`, seq, at: "", kind, record: { thread_id, ...record } };
    const { thread, posts } = applyLine(this.#threads.get(thread_id), line, (id) => this.#posts.get(id));
    this.#threads.set(thread_id, thread);
    for (const post of posts) this.#posts.set(post.id, post);
    this.#look(thread_id);
    return seq;
  }

  #look(id) {
    this.notifier.own.set(id, waitsOf(id, this.#threads.get(id), this.#prompts.get(id) ?? []));
    this.#joiner?.();
  }

  #use(outlet, notification) {
    this.tries[outlet]++;
    if (!this.broken[outlet]) {
      this.world.shown.push({ ...notification, outlet: this.#named(outlet), at: this.world.now });
    }
    return Promise.resolve(this.broken[outlet] ?? null);
  }
}

/** A tab. Its `name` is also that of its outlet, and one that is called "phone" is a paired device's. */
export class Window {
  /** Why it cannot show a notification, while it cannot. */
  broken = null;
  #id = crypto.randomUUID();
  #looksAt = null;
  #stopRenewing;

  constructor(machine, name, { notifies = false } = {}) {
    Object.assign(this, { machine, name, notifies });
    machine.windows.add(this);
    this.#report();
  }

  /** With null it loses the focus. */
  lookAt(thread) {
    this.#looksAt = thread;
    this.#report();
    this.#stopRenewing?.();
    if (thread) this.#stopRenewing = this.machine.world.after(10_000, () => this.lookAt(thread));
  }

  close() {
    this.notifies = false;
    this.lookAt(null);
    this.kill();
  }

  /** It ends without a word to the server. */
  kill() {
    this.machine.windows.delete(this);
  }

  reportSoon() {
    this.machine.world.after(LATENCY, () => this.#report());
  }

  #report(shown) {
    const { world, notifier, windows } = this.machine;
    if (!windows.has(this)) return;
    const report = { looks_at: this.#looksAt, notifies: this.notifies, shown };
    const notification = notifier.windows.report(this.#id, report, this.name === "phone");
    if (!notification) return;
    if (!this.broken) world.shown.push({ ...notification, outlet: this.name, at: world.now });
    this.#report({ id: notification.id, failure: this.broken });
  }
}
