/** A host's own dialog, on the same cards as any question. */
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { answerSummary } from "../../../core/answer.ts";
import type { PromptKind } from "../../../core/sessions/report.ts";
import { sessionLabel } from "../../../core/sessions/text.ts";
import type { Prompt, SessionSummary } from "../../../core/sessions/wire.ts";
import { count, oneLine, spelledOut } from "../../../core/text.ts";
import { onDemand } from "../../basics/on_demand.tsx";
import { Button, Failure } from "../../basics/parts.tsx";
import { focusDrawn, followScroll } from "../../parts/focus/focus.ts";
import { Literal } from "../../parts/markdown/markdown.tsx";
import { Loading, Unshown } from "../../parts/pane/empty.tsx";
import { QuestionCard } from "../../parts/questions/question_card.tsx";
import { QuoteButton } from "../../parts/quoting/quote_button.tsx";
import { sendAnswer } from "../../state/actions/on_sessions.ts";
import type { OpenPrompt } from "../../state/sessions/open_prompt.ts";
import { SessionHead } from "./session_head.tsx";

const PlanView = onDemand(async () => (await import("../../parts/lines/plan_view.tsx")).PlanView);

/** Every line of a plan is drawn at once, so a longer one is plain text that takes no comments. */
const MOST_PLAN_LINES = 3_000;

const TITLES: Record<PromptKind, string> = {
  question: "has a question",
  permission: "needs your permission",
  plan: "has a plan",
};

/** What the person allows is shown whole, and wrapped, so that no part of it lies off to the side. */
function Detail(
  { opened, prompt: { kind, detail, answerable } }: { opened: OpenPrompt; prompt: Prompt },
): VNode {
  const text = spelledOut(detail);
  if (kind === "plan") {
    const meanwhile = <pre class="detail plan">{text}</pre>;
    if (detail.split("\n").length > MOST_PLAN_LINES) return meanwhile;
    return (
      <PlanView text={detail} comments={answerable ? opened.comments : undefined} meanwhile={meanwhile} />
    );
  }
  if (!/^(@@|\+\+\+) /m.test(text)) return <pre class="detail">{text}</pre>;
  const classes: Record<string, string> = { "+": "hljs-addition", "-": "hljs-deletion" };
  return (
    <pre class="detail">{text.split(/(?<=\n)/).map((line, i) => <span key={i} class={classes[line[0] ?? ""]}>{line}</span>)}</pre>
  );
}

function Shown(
  { opened, session, prompt }: { opened: OpenPrompt; session: SessionSummary; prompt: Prompt },
): VNode {
  const { isClosed, isComplete, whyNot, picks, questions, problem, sending } = opened;
  useLayoutEffect(() => {
    opened.begin();
    focusDrawn();
  }, []);
  const answers = isComplete
    ? questions.value.map((question) => answerSummary(picks.answerTo(question)))
    : [];
  const comments = opened.comments.unsent.value.length;
  if (comments) answers.push(count(comments, "comment"));
  return (
    <>
      <SessionHead
        session={session}
        title={`${session.name} ${TITLES[prompt.kind]}`}
        agent={sessionLabel(session)}
        isLive={!isClosed}
      />
      <div
        class="scroll messages windowed"
        tabIndex={0}
        role="group"
        aria-label="Prompt"
        onScroll={followScroll}
      >
        <article class="message">
          {prompt.notes.length > 0 && (
            <ul class="prompt-notes" aria-label="Notes">
              {prompt.notes.map((note, i) => <li key={i}>{spelledOut(note)}</li>)}
            </ul>
          )}
          {prompt.detail && <Detail opened={opened} prompt={prompt} />}
        </article>
        <div class={`message ${prompt.kind === "question" ? "" : "verdict"}`}>
          <Literal.Provider value>
            {prompt.questions.map((question) => (
              <QuestionCard key={question.key} set={opened} question={question} />
            ))}
          </Literal.Provider>
        </div>
      </div>
      <div class="composer">
        {problem.value && <Failure text={problem.value} />}
        {whyNot ? <p class="warning" role="status">{whyNot}</p> : (
          <div class="box line">
            <span class="progress">
              {sending.value
                ? "Sending…"
                : isComplete
                ? `${oneLine(answers.join("; "), 200)}, to ${session.name}`
                : comments
                ? `${count(comments, "comment")}, to go as the reason of a Deny`
                : "Its terminal can answer too. The first answer wins."}
            </span>
            <Button
              look="primary"
              label="Send"
              chord="send"
              isHeld={opened.refusal !== null}
              run={() => sendAnswer(opened)}
            />
          </div>
        )}
      </div>
      <QuoteButton />
    </>
  );
}

export function PromptView({ opened }: { opened: OpenPrompt }): VNode {
  const { isClosed, wait, card: { last: { value: card }, failure: { value: failure }, refresh } } = opened;
  const { session, prompt } = wait.value ?? {};
  const isReachable = !isClosed && session && !session.away;
  useLayoutEffect(() => void (session && !isClosed && refresh()), [opened, isReachable]);
  if (session && prompt && card) {
    return <Shown opened={opened} session={session} prompt={{ ...prompt, ...card }} />;
  }
  if (isClosed) return <Unshown title="This prompt has closed" />;
  if (!failure) return <Loading />;
  return (
    <Unshown title="This prompt could not be fetched" why={failure} retry={refresh}>
      It can still be answered in its terminal.
    </Unshown>
  );
}
