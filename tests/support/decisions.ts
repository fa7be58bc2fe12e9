// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
import { QUEUE } from "./questions.ts";

/** Answers the first question of a message, as `send_message` or a thread gave it. */
export function answer(box, { message_id, questions: [{ key }] }, answer, words = "") {
  return box.reply(message_id, words, { questions: [{ key, revision: 0, answer }] });
}

/** Keeps "Which queue? → SQS", and returns the result of the send that asked. */
export async function remember(box, agent) {
  const sent = await agent.send(QUEUE);
  await answer(box, sent, { selected: ["SQS"], remember: true });
  return sent;
}
