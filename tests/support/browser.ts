// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** Chromium on the real window. Any console error, page error or CSP violation fails the test. */
import assert from "node:assert/strict";
import axe from "axe-core";
import { findBrowser, findHeadlessShell } from "../../scripts/test_tools.ts";
import { TIMEOUT, until } from "./waiting.ts";
import { chromium } from "playwright-core";

/** Chromium's own note of a failed request, which a page cannot prevent. */
const NETWORK_NOTE = /^Failed to load resource/;

const launch = (executablePath, args = []) =>
  chromium.launch({ executablePath, args: ["--disable-quic", "--disable-background-networking", ...args] });

let shared;
Deno.test.afterAll(async () => (await shared)?.close());

/**
 * The scenarios of a file share Chromium's headless shell, in which a new context costs a fifth of the time. One that
 * needs flags or permissions gets the whole browser to itself, since the shell has no notifications and one clipboard.
 */
async function browserFor(box, { args, permissions }) {
  if (box.inScenario && !args && !permissions) return shared ??= launch(findHeadlessShell() ?? findBrowser());
  const own = await launch(findBrowser(), args);
  box.defer(() => own.close());
  return own;
}

/** A route that is still fetching when its page closes would throw outside the test, and fail the whole file. */
async function closeContext(context) {
  for (const routed of [...context.pages(), context]) await routed.unrouteAll({ behavior: "ignoreErrors" });
  await context.close();
}

/** `failures` matches the network notes that the test brings about on purpose. */
export async function browse(box, { failures, args, ...options } = {}) {
  const browser = await browserFor(box, { args, ...options });
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  context.setDefaultTimeout(TIMEOUT);
  box.defer(() => closeContext(context));
  const { problems } = box;
  context.on("weberror", (error) => problems.push(`${error.error().stack}`));
  context.on("console", (message) => {
    const text = message.text();
    if (message.type() !== "error" || (NETWORK_NOTE.test(text) && failures?.test(text))) return;
    problems.push(`${text} at ${message.location().url}`);
  });
  await context.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) => console.error(`CSP: ${event.violatedDirective}`))
  );
  return {
    context,
    /** A new tab, signed in. */
    async tab({ thread = "", base = box.registry.url } = {}) {
      const page = await context.newPage();
      await page.goto(`${base}/#key=${box.key}${thread ? `&thread=${thread}` : ""}`);
      await page.locator(thread ? ".messages" : ".row, .empty").first().waitFor({ state: "attached" });
      return page;
    },
  };
}

/**
 * `page.route` for a page that has loaded. Chromium goes on letting such a page's requests by for a moment, so this
 * waits until it catches one. The probe's route stays, so that the catching is never switched off in mid-request.
 */
export async function intercept(page, url, handler, options) {
  await page.context().route("**/?probe", (route) => route.fulfill({ status: 204 }));
  await until(
    () => page.evaluate(async () => (await fetch("/?probe")).status === 204),
    "the page's requests to be intercepted",
  );
  await page.route(url, handler, options);
}

/** Keeps the page's requests for a URL waiting until the returned function is called. */
export async function holdBack(page, url, { onRelease = (route) => route.continue(), times } = {}) {
  const { promise, resolve } = Promise.withResolvers();
  await intercept(page, url, (route) => promise.then(() => onRelease(route)), { times });
  return resolve;
}

export const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };

export const sees = (page, text) => page.getByText(text).first().waitFor();
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const showsThread = (page, subject) =>
  page.locator(".head").getByRole("heading", { name: subject, exact: true }).waitFor();
export const radio = (page, name) => page.getByRole("radio", { name });
export const replyBox = (page) => page.getByRole("textbox", { name: "Reply" });
export const saved = (page) => page.locator(".progress").getByText(/Saved$/).waitFor();

export const card = (page, name) => page.getByRole("group", { name, exact: true });
export const subjects = (page) => page.locator(".row .subject").allTextContents();
export const lists = (page, ...expected) =>
  until(async () => `${await subjects(page)}` === `${expected}`, `the rows ${expected}`);
export const holds = (page, text) =>
  until(async () => await replyBox(page).inputValue() === text, `the draft "${text}"`);
export const gone = (page, text) => page.getByText(text).first().waitFor({ state: "detached" });

/** The lines of the composer's list of what a Send holds. */
export const outgoing = (page) =>
  page.locator(".outgoing li").evaluateAll((all) =>
    all.map((line) => [...line.children].map((part) => part.textContent).join(" | "))
  );

/** The replies in a thread. */
export const repliesIn = async (box, { thread_id }) =>
  (await box.thread(thread_id)).messages.filter(({ author }) => author.kind === "person");

/** Waits out the moment for which Send is dimmed after a change. A stop holds Send for longer, so then Accept tells. */
export const ready = (page) =>
  page.locator(":is(.head, .warnings, .composer:not(:has(.warnings .warning))) [aria-disabled]").first()
    .waitFor({ state: "detached" });

/** A GIF of one pixel. A browser ignores what follows its end, which makes each a file of its own. */
export const gif = (...tail) =>
  Uint8Array.of(
    ...Uint8Array.fromBase64("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"),
    ...tail,
  );

export const SEND = "Control+Enter";
export const RESOLVE = "Alt+Shift+E";
export const ACCEPT = "Alt+Y";

/** Presses keys as a person does who waits while a button is dimmed. `page.keyboard` does not wait. */
export async function press(page, ...keys) {
  for (const key of keys) {
    if ([SEND, RESOLVE, ACCEPT].includes(key)) await ready(page);
    await page.keyboard.press(key);
  }
}

/** axe-core finds nothing and nothing scrolls sideways, on a phone or a desktop. */
export async function checkAccessible(page, text = "") {
  await page.evaluate(axe.source);
  for (const width of [375, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    const { violations } = await page.evaluate("axe.run()");
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    assert.deepEqual(found, [], `${text} at ${width}`);
    const wide = await page.locator("html, .scroll, dialog").evaluateAll((all) =>
      all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.className)
    );
    assert.deepEqual(wide, [], `${text} at ${width}`);
  }
}

/** Presses a chord twice in a row, with no time between for a person to see what the first did. */
export function doubled(page, chord) {
  return page.evaluate(async (parts) => {
    const [ctrlKey, altKey, shiftKey] = ["Control", "Alt", "Shift"].map((name) => parts.includes(name));
    const init = { key: parts.at(-1), ctrlKey, altKey, shiftKey, bubbles: true, cancelable: true };
    for (const _ of [1, 2]) await document.activeElement.dispatchEvent(new KeyboardEvent("keydown", init));
  }, chord.split("+"));
}

/** Runs a function in the page in the very moment that an element with a text is drawn. It gets a way to press keys. */
export function onceDrawn(page, selector, text, act) {
  return page.evaluate(`new MutationObserver(async (_, observer) => {
    if (document.querySelector(${JSON.stringify(selector)})?.textContent !== ${JSON.stringify(text)}) return;
    observer.disconnect();
    await new Promise((next) => setTimeout(next));
    (${act})((init) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { ...init, bubbles: true })));
  }).observe(document.body, { subtree: true, childList: true })`);
}
