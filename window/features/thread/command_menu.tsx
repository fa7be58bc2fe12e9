/** Offers the session's own commands while the draft is a slash and the start of a name. */
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { SessionCommand } from "../../../core/sessions/report.ts";
import { chordOf } from "../../basics/chords.ts";
import { focusReply } from "../../parts/focus/focus.ts";
import type { Reading } from "../../state/threads/reading.ts";

export function CommandMenu({ reading: { commands, guard, editor } }: { reading: Reading }): VNode | null {
  const [{ offered, warning, text }, at] = [commands, useSignal(0)];
  const hasSlash = text.trimStart().startsWith("/");
  useLayoutEffect(() => void (hasSlash && commands.list.refresh()), [hasSlash, commands.session.value?.id]);
  useLayoutEffect(() => void (warning && guard.holdBack()), [warning]);
  useLayoutEffect(() => void (at.value = 0), [text]);
  function choose({ name }: SessionCommand): void {
    editor.unsent.write({ text: `/${name} ` });
    focusReply();
  }
  useLayoutEffect(() => {
    if (!offered.length) return;
    document.getElementById(`offered-${at.value}`)?.scrollIntoView({ block: "nearest" });
    const stop = new AbortController();
    document.getElementById("reply")?.addEventListener("keydown", (event) => {
      const by = { ArrowUp: -1, ArrowDown: 1, Enter: 0, Tab: 0 }[chordOf(event)];
      if (by === undefined || event.isComposing) return;
      event.preventDefault();
      if (by) at.value = (at.value + by + offered.length) % offered.length;
      else choose(offered[at.value] ?? offered[0]!);
    }, stop);
    return () => stop.abort();
  });
  if (!offered.length) return warning ? <p class="warning" role="status">{warning}</p> : null;
  return (
    <ul class="palette offered" role="listbox" aria-label="The session's commands" tabIndex={0}>
      {offered.map((command, i) => (
        <li
          key={command.name}
          id={`offered-${i}`}
          class="line"
          role="option"
          aria-selected={i === at.value}
          onClick={() => choose(command)}
        >
          <b>/{command.name}</b>
          <span class="clip count">{command.description}</span>
        </li>
      ))}
    </ul>
  );
}
