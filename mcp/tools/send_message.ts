import * as z from "zod";
import { name, path } from "../../core/requests.ts";
import { localImages } from "../../core/attachments.ts";
import { invalid, messageOf } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { takeOver } from "../../inbox/delivery/steps.ts";
import { findPost, projectOf, threadOf } from "../../inbox/threads/find.ts";
import { postMessage } from "../../inbox/threads/post_message.ts";
import { defineTool, threadUrl, type Tool, waitCall } from "../tool.ts";

const DESCRIPTION =
  `Ask the person a question, or tell them something, in their Inbox. It returns at once and they answer when ready. Use it, not the terminal, when you need a decision and they may not be watching. Settle small, reversible things yourself. Never send secrets.

They read it cold, between other work: say what you are doing, what you found and what each choice costs. Put related questions in one message, each in a block:

:::question
Which queue should the import worker use?

It retries failed rows. Expect 50 jobs a minute.

Stopped: the import cannot run without one
Holds up: staging deploy; release notes

- [ ] Redis — already in the stack
- [ ] SQS — nothing to operate

Recommended: Redis
:::

The first line is the prompt. :::question takes one choice, :::question-multi several, :::question-text free text. The person can always write their own answer, so add no "Other". Write Stopped only if you can do nothing else, and Holds up for the work that waits. Show rather than describe: a local image, ![label](path.png), is attached by itself, also as a choice.

The result says how the reply reaches you. Meanwhile do work that does not depend on it, and do not guess the answer. If a question gets settled elsewhere, withdraw it with supersedes.`;

const NEEDS_SHIM = 'Paths need the stdio shim, "inbox mcp", since the server reads none of your files.';

export const sendMessage: Tool = defineTool({
  name: "send_message",
  description: DESCRIPTION,
  annotations: { readOnlyHint: false, destructiveHint: false },
  input: {
    body: z.string().describe("Markdown, with any question blocks"),
    subject: name.optional().describe("Of a new thread. Default: the first prompt"),
    reply_to: name.optional().describe("A message id, to continue its thread"),
    thread: name.optional().describe("Any name, to continue the open thread of that name or start it"),
    idempotency_key: name.optional().describe("A repeat with this key is stored once"),
    supersedes: z.array(name).max(1000).optional().describe(
      "Open questions of this thread to withdraw: MESSAGE_ID or MESSAGE_ID/KEY",
    ),
    attachments: z.array(path).optional().describe(
      "Paths of screenshots, plans, diffs or other files to show",
    ),
  },
  run(input, { inbox, url, agent, root, shim }) {
    if (!shim && input.attachments?.length) {
      throw invalid("attachments", `${NEEDS_SHIM} Connect through it, or put the content in the body.`);
    }
    const worktree = shim?.worktree ??
      (input.reply_to ? projectOf(inbox, findPost(inbox, input.reply_to).threadId).root : root());
    const author = { kind: "agent", ...agent, worktree, branch: shim?.branch ?? null } as const;
    const { message, questions, warnings, replayed } = postMessage(inbox, {
      ...input,
      attachments: shim?.attachments,
      root,
      author,
    });
    if (!shim && localImages(input.body).length) warnings.push(`No image was attached. ${NEEDS_SHIM}`);
    const [thread, project] = [threadOf(inbox, message), projectOf(inbox, message.threadId)];
    try {
      takeOver(inbox, thread, agent);
    } catch (error) {
      // The message itself is saved, and a refusal would have it sent again. The next wait takes over.
      inbox.log(`failed to take a reply over: ${messageOf(error)}`);
    }

    // The reply to a replayed message goes to the session that first sent it.
    const wakes = Boolean(shim?.wakes) && message.session === agent.session;
    const call = waitCall(thread.id, message.seq);
    const next = wakes
      ? "Any reply will arrive by itself, as a user message in this session. Do not wait or poll: carry on with other work, or end your turn."
      : questions.length
      ? `The reply will not arrive by itself. Do any work that does not depend on it, then call ${call}.`
      : `No answer is needed. A reply would not arrive by itself; to look for one, call ${call}.`;
    const link = threadUrl(url, thread.id);
    return {
      data: {
        message_id: message.id,
        thread_id: thread.id,
        project,
        questions: questions.map(({ key, kind, prompt }) => ({ key, kind, prompt })),
        attachments: (shim?.attachments ?? []).map(({ name }) => name),
        warnings,
        replayed,
        new_thread: thread.id === message.id,
        cursor: message.seq,
        url: link,
        wakes,
      },
      text: [
        `${replayed ? "Already sent" : "Sent"} ${message.id} with ${
          count(questions.length, "question")
        }, in thread ${thread.id}.`,
        [
          `Project: ${project.name}. Link: ${link}`,
          ...questions.map(({ key, kind, prompt }) => `${key} (${kind}): ${prompt}`),
          ...(shim?.attachments ?? []).map(({ name }) => `Attached: ${name}`),
          ...warnings.map((warning) => `Warning: ${warning}`),
        ].join("\n"),
      ],
      next,
    };
  },
});
