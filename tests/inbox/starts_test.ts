/** Following a start, with a stand-in for the supervisor's terminals. */
import assert from "node:assert/strict";
import { Starts } from "../../inbox/starts/starts.ts";
import { TemporaryInbox } from "../support/history.ts";
import { until } from "../support/waiting.ts";

Deno.test("a task is kept if its terminal fails to open after the caller has stopped waiting", {
  sanitizeOps: false,
  sanitizeResources: false,
}, async () => {
  using store = new TemporaryInbox();
  const opening = Promise.withResolvers();
  const starts = new Starts(store.inbox, { open: () => opening.promise });
  const start = starts.begin({ host: "pi", folder: "/shop", words: "Paint it", idempotency: "k" });
  await starts.settled(start, AbortSignal.abort());
  opening.reject(new Error("git failed"));
  await until(() => start.state === "failed");
  assert.partialDeepStrictEqual(starts.list.pending, [{ words: "Paint it", screen: "git failed" }]);
});
