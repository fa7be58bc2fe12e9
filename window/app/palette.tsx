/** Lists every command with its chord, and runs the one that is chosen. */
import { useSignal } from "@preact/signals";
import { Search } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { chordText } from "../basics/chords.ts";
import { closeDialog, Modal } from "../basics/dialogs.tsx";
import { attempt } from "../basics/overlays.ts";
import { selection } from "../parts/quoting/quote.ts";
import { type Command, COMMANDS } from "./commands.ts";

function run({ action }: Command): void {
  const [chosen, range] = [action(), selection.peek()];
  if (!chosen) return;
  closeDialog();
  if (range) {
    getSelection()?.setBaseAndExtent(
      range.startContainer,
      range.startOffset,
      range.endContainer,
      range.endOffset,
    );
  }
  void attempt(chosen);
}

export function Palette(): VNode {
  const [text, at] = [useSignal(""), useSignal(0)];
  const words = text.value.toLowerCase().split(" ");
  const listed = COMMANDS.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)))
    .sort((a, b) => Number(!a.action()) - Number(!b.action()));
  useLayoutEffect(() => document.getElementById(`command-${at.value}`)?.scrollIntoView({ block: "nearest" }));
  function onKeyDown(event: KeyboardEvent): void {
    const [by, chosen] = [{ ArrowUp: -1, ArrowDown: 1 }[event.key], listed[at.value]];
    if (!chosen || event.isComposing || !(by || event.key === "Enter")) return;
    event.preventDefault();
    if (by) at.value = (at.value + by + listed.length) % listed.length;
    else run(chosen);
  }
  return (
    <Modal title="Commands">
      <label class="line search">
        <Search />
        <input
          autofocus
          role="combobox"
          aria-label="Find a command"
          aria-expanded
          aria-controls="commands"
          aria-activedescendant={listed.length ? `command-${at.value}` : undefined}
          placeholder="Find a command"
          onInput={({ currentTarget }) => [text.value, at.value] = [currentTarget.value, 0]}
          onKeyDown={onKeyDown}
        />
      </label>
      <ul id="commands" class="palette" role="listbox" aria-label="Commands">
        {listed.map((command, i) => (
          <li
            key={command}
            id={`command-${i}`}
            class="line"
            role="option"
            aria-selected={i === at.value}
            aria-disabled={!command.action()}
            onClick={() => run(command)}
          >
            {command.label} {command.chord && <kbd>{chordText(command.chord)}</kbd>}
          </li>
        ))}
      </ul>
    </Modal>
  );
}
