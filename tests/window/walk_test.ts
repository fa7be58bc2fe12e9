/**
 * A seeded random walk of keys, clicks, sentences, arrivals, replacements and outages. It has two rules. Every reply that
 * an agent gets was shown in that thread's composer when Send was pressed. And a sentence, typed at any speed and with
 * the focus anywhere, arrives whole in one field that shows, and does nothing else.
 */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ACCEPT, browse, press, repliesIn, RESOLVE, SEND } from "../support/browser.ts";
import { ask } from "../support/questions.ts";
import { scenario } from "../support/sandbox.ts";
import { size } from "../support/stress.ts";
import { until } from "../support/waiting.ts";

const SEEDS = size([0], [0, 1]).map((i) => Number(Deno.env.get("INBOX_TEST_SEED") ?? 1) + i);
const STEPS = size(150, 250);
/** How many Sends get through depends on the machine's speed, so a walk with too few goes on, up to this many steps. */
const MOST_STEPS = 1_000;
const FEWEST_REPLIES = 5;
const SENTENCES = [
  "nope",
  "are you sure?",
  "either is fine",
  "keep redis",
  "2 workers will do",
  "1 more thing: see #4, ok?",
  "just / maybe [a] zebra.",
];

/** Runs in the page before the window does, and notes the composer as it is at each press of Send. */
function noteSends() {
  function note() {
    const lines = [...document.querySelectorAll(".outgoing li")];
    const parts = lines.map((line) => [...line.children].map((part) => part.textContent));
    // A pick's line has its prompt, its answer, perhaps "Remember", and who gets it.
    const picks = parts.filter(({ length }) => length >= 3);
    const remarkOf = ([prompt, what]) =>
      what.match(/^Stays open; note: (.*)/)?.slice(1).map((note) => `On “${prompt}”: ${note}`) ?? [];
    noted({
      subject: document.querySelector(".head h2")?.textContent,
      words: [document.querySelector("#reply")?.value, ...picks.flatMap(remarkOf)].join(" ").replace(
        /\s+/g,
        " ",
      ).trim(),
      answers: picks.filter((pick) => !remarkOf(pick).length).map((pick) => pick.slice(0, -1).join(" ")),
      to: [...new Set(parts.flatMap((line) => line.at(-1).slice("to ".length).split(", ")))].sort(),
    });
  }
  addEventListener("keydown", ({ key, ctrlKey }) => key === "Enter" && ctrlKey && note(), { capture: true });
  addEventListener(
    "click",
    ({ target }) => /Send|Retry/.test(target.closest(".composer button")?.textContent) && note(),
    {
      capture: true,
    },
  );
}

/** Runs in the page too, and counts the requests that have not been answered and drawn. */
function countRequests() {
  const ask = fetch;
  globalThis.requestsInFlight = 0;
  globalThis.fetch = (...request) => {
    requestsInFlight++;
    return ask(...request).then(async (response) => {
      if (!response.url.endsWith("/events")) await response.clone().text();
      return response;
    }).finally(() => setTimeout(() => requestsInFlight--, 20));
  };
}

/** A stored reply, in the terms of such a note. */
function asNoted(subject, { words, answers, deliveries }) {
  const line = (text) => text.replace(/\s+/g, " ").trim();
  const summary = ({ skipped, selected, other, text, note }) =>
    (skipped ? "Skipped" : line([...selected, other, text].filter(Boolean).join(", "))) +
    (note ? `; note: ${line(note)}` : "");
  return {
    subject,
    words: line(words),
    answers: answers.map((answer) =>
      `${answer.prompt} ${summary(answer)}${answer.remember ? " Remember" : ""}`
    ),
    to: deliveries.map(({ to }) => to.name).sort(),
  };
}

class Walk {
  threads = [];
  asked = 0;
  sentences = 0;
  /** How many requests have sent, resolved or deleted. */
  acts = 0;
  /** What becomes of the window's requests: null, "refused", "unanswered" or "slow". */
  fault = null;

  constructor(box, agents) {
    Object.assign(this, { box, agents });
  }

  async route(route) {
    const { fault } = this;
    this.acts += /\/(reply|resolve|delete)\b/.test(route.request().url());
    if (fault === "slow") await new Promise((done) => setTimeout(done, 60));
    if (fault === "unanswered") await route.fetch().catch(() => {});
    await (fault === "refused" || fault === "unanswered" ? route.abort() : route.continue());
  }

  question(n) {
    const prompt = `Question ${++this.asked}?`;
    return [ask(prompt), ask(prompt, []), ask(prompt, ["A", "B"], "-multi")][n % 3]
      .replace(/:::$/, `Recommended: ${["Yes", "main", "A"][n % 3]}\n:::`);
  }

  async begin(n) {
    const [agent, subject] = [this.agents[n % 2], `Thread ${this.threads.length}`];
    const sent = await agent.send(`${this.question(n)}\n${this.question(n >> 2)}`, { subject });
    this.threads.push({ ...sent, agent, subject, last: sent.message_id });
  }

  /** The thread that is open, which is where a change does the most harm. */
  async target(n) {
    const [subject] = await this.page.locator(".head h2").allTextContents();
    return this.threads.find((each) => each.subject === subject) ?? this.threads[n % this.threads.length];
  }

  async click(selector, n, clickCount = 1) {
    const middles = await this.page.locator(selector).evaluateAll((all) =>
      all.map((each) => each.getBoundingClientRect()).map((
        { x, y, width, height },
      ) => [x + width / 2, y + height / 2])
    );
    if (middles.length) await this.page.mouse.click(...middles[n % middles.length], { clickCount });
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** What a sentence must leave as it is. Words in place of a pick are no pick, so a pick may go but never come. */
  standing() {
    return this.page.evaluate(() => ({
      open: location.hash.match(/thread=\w+/)?.[0],
      picks: [...document.querySelectorAll("label.choice :checked:not(dialog *)")].map((each) =>
        each.closest(".question").dataset.question + each.parentElement.querySelector(".label").textContent
      ),
    }));
  }

  async sentence(n) {
    const { page } = this;
    const words = `${SENTENCES[n % SENTENCES.length]} (${++this.sentences})`;
    // What the last move set going has ended, so that whatever happens now is the sentence's doing.
    await until(() => page.evaluate(() => !requestsInFlight && !document.querySelector(".loading")));
    const [before, acts] = [await this.standing(), this.acts];
    // Numbers that were typed before become words with it, and the pick from before them comes back.
    const followsNumbers = await page.locator(".current .typed").evaluateAll((all) =>
      all.some(({ value }) => /^[\d\s]+$/.test(value))
    );
    await Promise.all([page.keyboard.type(words, { delay: [0, 0, 5, 40][n % 4] }), n % 5 || this.begin(n)]);
    // A locator would find the fields in one step and measure them in the next, by when a thread may have replaced them.
    const holding = await page.evaluate(
      (words) =>
        [...document.querySelectorAll("textarea, input")].filter(({ value }) => value.includes(words)).map(
          (field) => {
            const { x, y, width, height } = field.getBoundingClientRect();
            return [y + 2, y + height / 2, y + height - 2].some((at) =>
              document.elementFromPoint(x + width / 2, at) === field
            );
          },
        ),
      words,
    );
    assert.deepEqual(holding, [true], `"${words}" is whole in one field that shows`);
    const after = await this.standing();
    assert.deepEqual([after.open, this.acts], [before.open, acts], `"${words}" moved or acted`);
    if (!followsNumbers) {
      assert.deepEqual(after.picks.filter((pick) => !before.picks.includes(pick)), [], `"${words}" picked`);
    }
    if (await page.locator("#search:focus").count()) await page.locator("#search").fill("");
  }

  /** An agent posts, replaces its question or resolves. */
  async interfere(n) {
    const thread = await this.target(n);
    const { agent, thread_id: reply_to, last } = thread;
    if (n % 5 === 0) return agent.call("resolve_message", { message_id: reply_to });
    if (n % 5 < 3) return this.agents[n % 2].send(this.question(n), { reply_to });
    thread.last = (await agent.send(this.question(n), { reply_to, supersedes: [last] })).message_id;
  }

  /** As a person would answer, sometimes with an agent's change racing the Send. */
  async answer(n) {
    if (!await this.page.locator("#reply").count()) await this.click(".row", n);
    await this.click(n % 2 ? "#reply" : ".question:not(.locked) :is(label, textarea)", n >> 1);
    await this.page.keyboard.type(["feature-x", "yes 1"][(n >> 2) % 2]);
    await press(this.page, ACCEPT);
    await Promise.all([n % 4 || this.interfere(n >> 2), this.page.keyboard.press(SEND)]);
    await this.page.locator(".progress", { hasText: "Sending…" }).waitFor({ state: "detached" });
  }

  /** Every reply so far, in the terms of a note. */
  async replies() {
    const byThread = await Promise.all(
      this.threads.map(async (thread) =>
        (await repliesIn(this.box, thread)).map((reply) => asNoted(thread.subject, reply))
      ),
    );
    return byThread.flat();
  }

  /** Each move with its weight. */
  moves = [
    [8, (n) => this.answer(n)],
    [7, (n) => this.sentence(n)],
    [5, (n) => this.keys(["1", "2", "Alt+A", "Alt+N", "Alt+P", "Alt+Shift+S", "Alt+W"][n % 7])],
    [3, (n) => this.keys(["Alt+J", "Alt+K", "Enter", "Escape", "Alt+R", "Tab", "Shift+Tab"][n % 7])],
    [2, (n) => this.keys([RESOLVE, "Alt+Z", "ArrowDown", "Backspace", "Alt+Shift+D", "PageUp"][n % 6])],
    [3, (n) => this.keys(...n % 2 ? [SEND] : [SEND, SEND])],
    [2, (n) => this.click(".head h2, .places button, .message p, .foot", n)],
    [2, (n) => this.click(".row", n)],
    [2, (n) => this.click(".question:not(.locked) :is(label, textarea, button), #reply", n)],
    [2, (n) => this.click(".composer .button:not(.icon)", n, n % 2 + 1)],
    [2, (n) => this.begin(n)],
    [2, (n) => this.interfere(n)],
    [4, (n) => this.fault = ["slow", "refused", "unanswered"][n % 10] ?? null],
    [1, async (n) => n % 4 || (await this.box.killServer(), await this.box.start())],
  ].flatMap(([weight, move]) => Array(weight).fill(move));
}

for (const seed of SEEDS) {
  scenario(
    `every reply was shown in its composer, and every sentence is only text, with seed ${seed}`,
    async (box) => {
      const walk = new Walk(box, await Promise.all(["A", "B"].map((name) => box.agent({ name }))));
      for (let n = 0; n < 6; n++) await walk.begin(n);
      const browser = await browse(box, { failures: /net::ERR_|409/ });
      const shown = [];
      await browser.context.exposeFunction("noted", (note) => shown.push(JSON.stringify(note)));
      for (const script of [noteSends, countRequests]) await browser.context.addInitScript(script);
      await browser.context.route(/\/api\/inbox\/(?!events)/, (route) => walk.route(route));
      walk.page = await browser.tab();
      const draws = await fc.sample(fc.noBias(fc.tuple(fc.nat(walk.moves.length - 1), fc.nat(119))), {
        seed,
        numRuns: MOST_STEPS,
      });
      do {
        for (const [move, n] of draws.splice(0, STEPS)) await walk.moves[move](n);
      } while (draws.length && (await walk.replies()).length < FEWEST_REPLIES);
      await browser.context.unrouteAll({ behavior: "wait" });
      await walk.page.close();

      const replies = await walk.replies();
      for (const reply of replies) {
        const expected = JSON.stringify(reply);
        const at = shown.indexOf(expected);
        assert.ok(
          at >= 0,
          `${expected} is none of\n${shown.filter((each) => each.includes(reply.subject)).join("\n")}`,
        );
        shown.splice(at, 1);
      }
      assert.ok(
        replies.length >= FEWEST_REPLIES,
        `only ${replies.length} replies went, so the walk shows little`,
      );
    },
  );
}
