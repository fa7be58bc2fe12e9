import assert from "node:assert/strict";
import { newsOfRow } from "../../core/notification.ts";
import { watchOverdue } from "../../core/sessions/overdue.ts";

Deno.test("a prompt notifies after 15 s, and an ended turn after 60 s", () => {
  const [{ setTimeout }, delays] = [globalThis, []];
  globalThis.setTimeout = (_, delay) => delays.push(delay);
  try {
    watchOverdue(() => {})([{ key: "prompt", prompt: {} }, { key: "turn" }]);
  } finally {
    globalThis.setTimeout = setTimeout;
  }
  assert.deepEqual(delays, [15_000, 60_000]);
});

Deno.test("a notification never holds a conversation's subject, which may be a typed prompt", () => {
  const row = { kind: "conversation", subject: "hunter2", author: { name: "Pi" }, project: { name: "shop" } };
  assert.doesNotMatch(JSON.stringify(newsOfRow(row)), /hunter2/);
});
