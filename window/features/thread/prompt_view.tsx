/** A host's own dialog, on the same cards as any question. */
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { spelledOut } from "../../../core/text.ts";
import { onDemand } from "../../basics/on_demand.tsx";
import { Failure } from "../../basics/parts.tsx";
import { restFocus } from "../../parts/focus/focus.ts";
import { Literal } from "../../parts/markdown/markdown.tsx";
import { Loading } from "../../parts/pane/empty.tsx";
import { QuestionCard } from "../../parts/questions/question_card.tsx";
import type { OpenPrompt } from "../../state/threads/open_prompt.ts";
import { Reading } from "../../state/threads/reading.ts";

const PlanView = onDemand(async () => (await import("../../parts/lines/plan_view.tsx")).PlanView);

/** What the person allows is shown whole, and wrapped, so that no part of it lies off to the side. */
function Detail(
  { prompt: { kind, comments, denied, whyNot }, text, onDrawn }: {
    prompt: OpenPrompt;
    text: string;
    onDrawn(): void;
  },
): VNode {
  if (kind === "plan") {
    return (
      <PlanView
        text={text}
        comments={whyNot.value ? undefined : comments}
        denied={denied}
        onDrawn={onDrawn}
        meanwhile={<pre class="detail">{text}</pre>}
      />
    );
  }
  if (!/^(@@|\+\+\+) /m.test(text)) return <pre class="detail">{text}</pre>;
  const classes: Record<string, string> = { "+": "hljs-addition", "-": "hljs-deletion" };
  return (
    <pre class="detail">{text.split(/(?<=\n)/).map((line, i) => <span key={i} class={classes[line[0] ?? ""]}>{line}</span>)}</pre>
  );
}

export function PromptView({ reading, prompt }: { reading: Reading; prompt: OpenPrompt }): VNode {
  const { card: { last: { value: card }, failure, refresh }, whyNot: { value: whyNot }, questions } = prompt;
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => void refresh(), [reading.session.value?.away]);
  const isFree = (): boolean => !reading.hasTyped() && !reading.hit;
  const reveal = (): void => void (isFree() && element.current?.scrollIntoView({ block: "start" }));
  // It takes the keys unless the person is at work on something else. Its coming and its closing both change what Send does.
  useLayoutEffect(() => {
    reading.guard.holdBack();
    if (questions[0] && prompt.state.peek() === "open" && isFree() && !reading.current) {
      reading.highlight(questions[0]);
      reveal();
      restFocus();
    }
    return () => reading.guard.holdBack();
  }, [card, whyNot, reading.prompts.value.length]);
  const isCovering = useSignal(false);
  useLayoutEffect(() => {
    const look = (): void => {
      const [shown, verdict] = [...element.current?.children ?? []].map((each) =>
        each.getBoundingClientRect()
      );
      isCovering.value = shown !== undefined && shown.bottom > verdict!.top;
    };
    const stop = new AbortController();
    for (const type of ["scroll", "resize"]) {
      addEventListener(type, look, { capture: true, signal: stop.signal });
    }
    look();
    return () => stop.abort();
  });
  if (!card) {
    const text = `A prompt could not be fetched, but its terminal can answer it. ${failure.value}`;
    return failure.value ? <Failure text={text} retry={refresh} /> : <Loading />;
  }
  return (
    <section class="open-prompt" aria-label="Prompt" ref={element}>
      <div class="message">
        {card.notes.length > 0 && (
          <ul class="prompt-notes" aria-label="Notes">
            {card.notes.map((note, i) => <li key={i}>{spelledOut(note)}</li>)}
          </ul>
        )}
        {card.detail && <Detail prompt={prompt} text={spelledOut(card.detail)} onDrawn={reveal} />}
      </div>
      <div class={`message ${prompt.isPermission ? "verdict" : ""}`}>
        {isCovering.value && (
          <p class="warning covers">These choices cover part of the request. Scroll to read it all.</p>
        )}
        <Literal.Provider value>
          {questions.map((question) => (
            <QuestionCard key={question.key} reading={reading} question={question} />
          ))}
        </Literal.Provider>
        {whyNot && <p class="warning" role="status">{whyNot}</p>}
      </div>
    </section>
  );
}
