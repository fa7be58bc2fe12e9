/** What a Send and a draft name crosses the pipe, with the ids that the window and the commands hold. */
import assert from "node:assert/strict";
import { clientOver } from "../../core/client.ts";
import { remember } from "../support/decisions.ts";
import { joined, scenario } from "../support/machines.ts";
import { ask } from "../support/questions.ts";

scenario("a Send to another machine says who gets its words, and which decisions go", async (box) => {
  const far = await joined(box);
  const call = clientOver(({ path, body }) => box.api(path, body));
  const { thread_id } = await remember(far, await far.agent());
  const { message_id, questions: [{ key }] } = await (await far.agent()).send(ask("B?"), {
    reply_to: thread_id,
  });
  const id = `devbox:${thread_id}`;
  const written_for = { post: message_id, asking: [], also: [thread_id] };
  const { draft } = await call("POST /threads/:id/draft", {
    id,
    body: { revision: 0, text: "No", written_for },
  });
  assert.deepEqual(draft.written_for, written_for);

  const { decisions } = await call("GET /decisions", { query: { machines: true } });
  assert.match(decisions[0].id, /^devbox:/);
  const { reply } = await call("POST /messages/:id/reply", {
    id,
    body: {
      idempotency_key: "k",
      words: "Not SQS",
      questions: [{ message_id, key, revision: 0, answer: { selected: ["Yes"] } }],
      words_to: [id],
      forgets: [decisions[0].id],
    },
  });
  assert.deepEqual(reply.words_to, [(await far.thread(thread_id)).messages[0].author.session]);
  assert.equal(reply.answers[0].message_id, message_id);
  assert.deepEqual((await far.api("decisions")).decisions, []);
});
