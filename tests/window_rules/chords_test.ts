/** Which presses are chords and which are typing, as each system and layout reports them. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { chordOf, CHORDS, isTyping } from "../../window/basics/chords.ts";
import { read } from "../support/files.ts";
import { ROOT } from "../support/sandbox.ts";

function press(modifiers, key, code) {
  const [ctrlKey, altKey, shiftKey, metaKey] = ["ctrl", "alt", "shift", "meta"].map((name) =>
    modifiers.includes(name)
  );
  return { key, code, ctrlKey, altKey, shiftKey, metaKey };
}

function meaning(event, isMac) {
  const name = Object.keys(CHORDS).find((name) => CHORDS[name] === chordOf(event, isMac));
  return [isTyping(event, isMac) ? "typing" : [], name ?? []].flat().join() || "the browser's";
}

for (
  const [what, event, expected, isMac = false] of [
    ["a letter", press("", "e", "KeyE"), "typing"],
    ["an Arabic key that types two letters", press("", "لا", "KeyB"), "typing"],
    ["a dead key", press("", "Dead", "Equal"), "typing"],
    ["an input method's key", press("", "Process", "KeyK"), "typing"],
    ["AltGr+Q on Windows", press("ctrl alt", "@", "KeyQ"), "typing"],
    ["AltGr+A on a Polish Windows", press("ctrl alt", "ą", "KeyA"), "typing"],
    ["Option+J on a Mac", press("alt", "∆", "KeyJ"), "typing", true],
    ["Ctrl+Option+J on a Mac", press("ctrl alt", "∆", "KeyJ"), "nextRow", true],
    ["Ctrl+Option+N, a dead key on a Mac", press("ctrl alt", "Dead", "KeyN"), "nextQuestion", true],
    ["Cmd+K on a Mac", press("meta", "k", "KeyK"), "palette", true],
    ["Ctrl+K, which cuts a line on a Mac", press("ctrl", "k", "KeyK"), "the browser's", true],
    ["Cmd+Enter on a Mac", press("meta", "Enter", "Enter"), "send", true],
    ["Ctrl+K on a Russian layout", press("ctrl", "л", "KeyK"), "palette"],
    ["Alt+Shift+E on a Greek layout", press("alt shift", "Ε", "KeyE"), "resolve"],
    ["Alt+. on a Russian layout", press("alt", "ю", "Period"), "nextHunk"],
    ["Alt+A on a French layout", press("alt", "a", "KeyQ"), "recommended"],
    ["Alt+Shift+. on Dvorak, where a US layout has E", press("alt shift", ">", "KeyE"), "nextFile"],
    ["Alt+D, which goes to the address", press("alt", "d", "KeyD"), "the browser's"],
    ["Alt+Left", press("alt", "ArrowLeft", "ArrowLeft"), "the browser's"],
    ["Ctrl+Z", press("ctrl", "z", "KeyZ"), "the browser's"],
  ]
) {
  Deno.test(`${what} is ${expected}`, () => assert.equal(meaning(event, isMac), expected));
}

Deno.test("the manual and the changelog give every chord", () => {
  for (const page of ["docs/reference/window.md", "CHANGELOG.md"]) {
    const text = read(join(ROOT, page));
    const shown = Object.values(CHORDS).map((chord) => chord.replace("Mod", "Ctrl").replace("Escape", "Esc"));
    assert.deepEqual(shown.filter((chord) => !text.includes(`\`${chord}\``)), [], page);
  }
});
