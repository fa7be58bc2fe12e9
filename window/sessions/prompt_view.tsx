/** A host's own dialog, on the same cards as any question. */
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { answerSummary } from "../../core/answer.ts";
import type { PromptKind } from "../../core/sessions/report.ts";
import { sessionLabel } from "../../core/sessions/text.ts";
import type { Prompt, SessionSummary } from "../../core/sessions/wire.ts";
import { count, oneLine, spelledOut } from "../../core/text.ts";
import { QuoteButton } from "../composer/quote_button.tsx";
import { Closed, Loading, UnfetchedPrompt } from "../empty_screens.tsx";
import { enterThread } from "../input/focus.ts";
import { SEND_KEY } from "../input/key_help.tsx";
import { Literal } from "../markdown/markdown.tsx";
import { QuestionCard } from "../questions/question_card.tsx";
import { onDemand } from "../ui/on_demand.tsx";
import { Button, Failure } from "../ui/parts.tsx";
import { sendAnswer } from "./actions.ts";
import type { OpenPrompt } from "./open_prompt.ts";
import { SessionHead } from "./session_head.tsx";

const PlanView = onDemand(async () => (await import("../review/plan_view.tsx")).PlanView);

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
  const { isClosed, isComplete, picks, questions, problem, sending } = opened;
  useLayoutEffect(() => {
    opened.begin();
    enterThread(opened.current);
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
      <div class="scroll messages windowed" tabIndex={0} role="group" aria-label="Prompt">
        <article class="message">
          {prompt.detail && <Detail opened={opened} prompt={prompt} />}
          {prompt.notes.length > 0 && (
            <ul class="prompt-notes" aria-label="Notes">
              {prompt.notes.map((note, i) => <li key={i}>{spelledOut(note)}</li>)}
            </ul>
          )}
          <Literal.Provider value>
            {prompt.questions.map((question) => (
              <QuestionCard key={question.key} set={opened} question={question} />
            ))}
          </Literal.Provider>
        </article>
      </div>
      <div class="composer">
        {problem.value && <Failure text={problem.value} />}
        {isClosed || !prompt.answerable
          ? (
            <p class="warning" role="status">
              {isClosed ? "This prompt has closed." : `Answer it in its terminal. ${prompt.only_shown}`}
            </p>
          )
          : (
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
              <Button look="primary" label="Send" hint={SEND_KEY} run={() => sendAnswer(opened)} />
            </div>
          )}
      </div>
      <QuoteButton />
    </>
  );
}

export function PromptView({ opened }: { opened: OpenPrompt }): VNode {
  const { isClosed, wait, card: { value: card }, cardFailure: { value: failure } } = opened;
  const { session, prompt } = wait.value ?? {};
  const isReachable = !isClosed && session && !session.away;
  useLayoutEffect(() => void (session && !isClosed && opened.fetchCard()), [opened, isReachable]);
  if (session && prompt && card) {
    return <Shown opened={opened} session={session} prompt={{ ...prompt, ...card }} />;
  }
  if (isClosed) return <Closed what="prompt" />;
  return failure ? <UnfetchedPrompt why={failure} retry={() => opened.fetchCard()} /> : <Loading />;
}
