import type { VNode } from "preact";

export const SEND_KEY: string = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘ Enter" : "Ctrl Enter";

const KEY_HELP: [keys: string[], does: string][] = [
  [["j", "k"], "Next and previous thread"],
  [["Enter"], "Open the thread, or go into its question"],
  [["Esc"], "Leave the field, the file, the thread or the search"],
  [["1–9"], "Pick a choice"],
  [["n", "p"], "Next and previous question"],
  [["a"], "Pick all recommendations"],
  [["s"], "Skip the question"],
  [["m"], "Remember the answer for this project"],
  [["r"], "Write a reply"],
  [["q"], "Quote the selected text"],
  [["o"], "Open the next attached file"],
  [["]", "["], "Next and previous file of a diff"],
  [[".", ","], "Next and previous hunk; then ↑ ↓ for a line, with Shift for a range"],
  [["c"], "Comment on the marked or selected lines"],
  [["v"], "Tick the file as viewed"],
  [[SEND_KEY], "Send, and go to the next waiting thread"],
  [["Shift"], "With Send: into the running turn"],
  [["e"], "Resolve, or dismiss a finished turn"],
  [["z"], "Undo the resolve"],
  [["#"], "Delete the thread"],
  [["/"], "Search"],
  [["?"], "This help"],
];

export function KeyHelp(): VNode {
  return (
    <dl class="keys">
      {KEY_HELP.map(([keys, does]) => (
        <div key={does}>
          <dt>{keys.map((key) => <kbd key={key}>{key}</kbd>)}</dt>
          <dd>{does}</dd>
        </div>
      ))}
    </dl>
  );
}
