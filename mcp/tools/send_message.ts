import { DIFF_NAME, localImages } from "../../core/attachments.ts";
import { decisionLine, NOT_PERMISSION } from "../../core/decisions.ts";
import { invalid, messageOf } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { questionName, questionTitle } from "../../core/reply_text.ts";
import { isUnsettled } from "../../core/thread/state.ts";
import type { Inbox } from "../../inbox/inbox.ts";
import { count, oneLine } from "../../core/text.ts";
import type { Outcome } from "../../core/tools/call.ts";
import { SEND_MESSAGE } from "../../core/tools/specs.ts";
import type { Agent } from "../../core/wire.ts";
import { decidedOn } from "../../inbox/decisions/find.ts";
import { confirmNamed } from "../../inbox/delivery/steps.ts";
import { takeOver } from "../../inbox/delivery/take_over.ts";
import { findPost, projectOf } from "../../inbox/threads/find.ts";
import { type Posted, postMessage } from "../../inbox/threads/post_message.ts";
import { arrivesText } from "../arrives_text.ts";
import { fit } from "../fit.ts";
import { threadUrl } from "../../core/thread_url.ts";
import { type Context, defineTool, type Tool, waitCall } from "../tool.ts";

const NEEDS_SHIM = 'Paths need the stdio shim, "inbox mcp", since the server reads none of your files.';

/** How many earlier questions a result names. */
const MOST_NAMED = 5;

/** A model that asks again has often forgotten that its earlier question still stands. */
function stillOpenText(
  { index }: Inbox,
  { message: { id, threadId, session, questions } }: Posted,
): string[] {
  if (!questions.length || id === threadId) return [];
  const names = index.unsettledMessages(threadId, index.thread(threadId)!.closedThrough)
    .filter((earlier) => earlier.id !== id && earlier.session === session).slice(-MOST_NAMED).flatMap((
      earlier,
    ) =>
      earlier.questions.flatMap((facts, i) =>
        isUnsettled(facts) ? `${earlier.id}/${questionName({ position: i + 1 })}` : []
      )
    ).slice(-MOST_NAMED);
  return names.length
    ? [`Still open: ${names.join(", ")}. Pass those that no longer apply as supersedes.`]
    : [];
}

function sent({ inbox, url, shim }: Context, agent: Agent, posted: Posted, room: number): Outcome {
  const { message, warnings, replayed } = posted;
  const { threadId } = message;
  const project = projectOf(inbox, threadId);
  const questions = posted.questions.map(({ key, kind, prompt }) => (
    {
      key,
      kind,
      prompt: room === Infinity ? prompt : oneLine(prompt, Math.ceil(room / posted.questions.length)),
    }
  ));
  const decided = decidedOn(inbox, threadId, posted.questions).slice(0, Math.ceil(room / LIMITS.decision));
  const attachments = (shim?.attachments ?? []).map(({ name }) => name);
  // The reply to a replayed message goes to the session that first sent it.
  const wakes = shim !== undefined && shim.wakes && message.session === agent.session;
  const call = waitCall(threadId, message.seq);
  const link = threadUrl(url, threadId);
  return {
    data: {
      message_id: message.id,
      thread_id: threadId,
      project,
      questions,
      attachments,
      decided,
      warnings,
      replayed,
      new_thread: threadId === message.id,
      cursor: message.seq,
      url: link,
      wakes,
    },
    text: [
      `${replayed ? "Already sent" : "Sent"} ${message.id} with ${
        count(questions.length, "question")
      }, in thread ${threadId}.`,
      [
        `Project: ${project.name}. Link: ${link}`,
        ...posted.questions.map((question, i) =>
          questionTitle({ ...question, prompt: questions[i]!.prompt })
        ),
        ...attachments.map((name) => `Attached: ${name}`),
        ...warnings.map((warning) => `Warning: ${warning}`),
        ...stillOpenText(inbox, posted),
      ].join("\n"),
      decided.length
        ? [
          `The person has decided this before, and sees that beside your question. ${NOT_PERMISSION}`,
          ...decided.map(decisionLine),
        ].join("\n")
        : "",
    ],
    next: wakes
      ? arrivesText(shim, call)
      : questions.length
      ? `The reply will not arrive by itself. Do any work that does not depend on it, then call ${call}.`
      : `No answer is needed. A reply would not arrive by itself; to look for one, call ${call}.`,
  };
}

export const sendMessage: Tool = defineTool(SEND_MESSAGE, (input, context) => {
  const { inbox, caller, root, shim } = context;
  const { reply_to } = input;
  if (!shim && input.attachments?.length) {
    throw invalid("attachments", `${NEEDS_SHIM} Connect through it, or put the content in the body.`);
  }
  if (input.diff && !shim?.attachments?.some(({ name }) => name === DIFF_NAME)) {
    throw invalid(
      "diff",
      'A diff needs the stdio shim, "inbox mcp", of this version, since the server runs no git.',
    );
  }
  const worktree = shim?.worktree ??
    (reply_to ? projectOf(inbox, findPost(inbox, reply_to).threadId).root : root());
  const author = { kind: "agent", ...caller, worktree, branch: shim?.branch ?? null } as const;
  const posted = postMessage(inbox, {
    ...input,
    attachments: shim?.attachments,
    question: shim?.question,
    root,
    author,
  });
  if (!shim && localImages(input.body).length) posted.warnings.push(`No image was attached. ${NEEDS_SHIM}`);

  const { id, threadId } = posted.message;
  const agent = context.agentIn(threadId);
  try {
    if (reply_to) confirmNamed(inbox, agent.session, reply_to);
    if (id !== threadId) takeOver(inbox, threadId, agent);
  } catch (error) {
    // The message itself is saved, and a refusal would have it sent again. The next wait takes over.
    inbox.log(`failed to take a reply over: ${messageOf(error)}`);
  }
  return fit(shim?.limit, (room) => sent(context, agent, posted, room));
});
