/** Firefox and WebKit over WebDriver, as their makers ship them. Playwright drives only its own builds of those. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { freePort } from "../support/net.ts";
import { until } from "../support/waiting.ts";
import { startDesktop } from "./session.ts";
import { FIREFOX_BIN } from "./install.ts";

export const BROWSERS = {
  Firefox: {
    driver: join(FIREFOX_BIN, "geckodriver"),
    capabilities: { "moz:firefoxOptions": { binary: join(FIREFOX_BIN, "FirefoxApp", "firefox") } },
  },
  WebKit: { driver: "WebKitWebDriver", capabilities: {} },
};

/** WebDriver's characters for the keys that have none. */
const KEYS = {
  Control: "\uE009",
  Alt: "\uE00A",
  Shift: "\uE008",
  Enter: "\uE007",
  Escape: "\uE00C",
  ArrowDown: "\uE015",
};

async function request(url, body, method = "POST") {
  const headers = { "content-type": "application/json" };
  const { value } = await (await fetch(url, { method, headers, body: JSON.stringify(body) })).json();
  assert.ok(!value?.error, `${value?.error}: ${value?.message}`);
  return value;
}

class Tab {
  constructor(session) {
    this.session = session;
  }

  run(script, ...args) {
    return request(`${this.session}/execute/sync`, { script: `return (${script})(...arguments)`, args });
  }

  texts(selector) {
    return this.run(
      (selector) => [...document.querySelectorAll(selector)].map((each) => each.value || each.textContent),
      selector,
    );
  }

  shows(selector, text = "") {
    return until(
      async () => (await this.texts(selector)).some((each) => `${each}`.includes(text)),
      `${selector} to show "${text}"`,
    );
  }

  /** Each is a key, a chord such as "Control+Enter", or with `type` a character. */
  press(...chords) {
    const actions = chords.flatMap((chord) => {
      const values = chord.split(/\+(?=.)/).map((key) => KEYS[key] ?? key);
      return [
        ...values.map((value) => ({ type: "keyDown", value })),
        ...values.toReversed().map((value) => ({ type: "keyUp", value })),
      ];
    });
    return request(`${this.session}/actions`, { actions: [{ type: "key", id: "keys", actions }] });
  }

  type(text) {
    return this.press(...text);
  }

  /** Presses the mouse at the first point and lets go at the last, `times` times. */
  mouse(points, times = 1) {
    const [first, ...rest] = points.map(([x, y]) => ({
      type: "pointerMove",
      x: Math.round(x),
      y: Math.round(y),
      duration: 0,
    }));
    const stroke = [{ type: "pointerDown", button: 0 }, ...rest, { type: "pointerUp", button: 0 }];
    const actions = [first, ...Array(times).fill(stroke).flat()];
    return request(`${this.session}/actions`, { actions: [{ type: "pointer", id: "mouse", actions }] });
  }

  /** The left end, the middle and the right end of a text on screen. */
  async pointsOf(selector, text) {
    await this.shows(selector, text);
    return this.run(
      (selector, text) => {
        for (const element of document.querySelectorAll(selector)) {
          const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
          while (walker.nextNode()) {
            const at = walker.currentNode.data.indexOf(text);
            if (at < 0) continue;
            const range = new Range();
            range.setStart(walker.currentNode, at);
            range.setEnd(walker.currentNode, at + text.length);
            const { left, right, top, height } = range.getBoundingClientRect();
            return [left + 1, (left + right) / 2, right - 1].map((x) => [x, top + height / 2]);
          }
        }
      },
      selector,
      text,
    );
  }

  async click(selector, text, times) {
    await this.mouse([(await this.pointsOf(selector, text))[1]], times);
  }

  /** Drags from the start of one text to the end of another. */
  async select(selector, from, to = from) {
    const [[start, middle], [, , end]] = [
      await this.pointsOf(selector, from),
      await this.pointsOf(selector, to),
    ];
    await this.mouse([start, middle, end]);
  }
}

/** The window, signed in, in a browser on a desktop of the sandbox's own. */
export async function openIn(box, { driver, capabilities }) {
  await startDesktop(box);
  const port = freePort();
  const base = `http://127.0.0.1:${port}`;
  box.exec([driver, `--port=${port}`]);
  await until(
    () => fetch(`${base}/status`).then((response) => response.json(), () => false),
    `${driver} to listen`,
  );
  const { sessionId } = await request(`${base}/session`, { capabilities: { alwaysMatch: capabilities } });
  const tab = new Tab(`${base}/session/${sessionId}`);
  box.defer(() => request(tab.session, undefined, "DELETE"));
  await request(`${tab.session}/window/rect`, { width: 1280, height: 900 });
  await request(`${tab.session}/url`, { url: `${box.registry.url}/#key=${box.key}` });
  await tab.shows(".row");
  return tab;
}
