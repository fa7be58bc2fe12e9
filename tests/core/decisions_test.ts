import assert from "node:assert/strict";
import { decisionsInstruction, keptText } from "../../core/decisions.ts";

Deno.test("a decision holds nothing that does not show, but for the joiners of emoji and scripts", () => {
  assert.equal(keptText("Tabs\u{e0161}\u200d ❤️ می\u200cروم"), "Tabs⟨U+E0161⟩⟨U+200D⟩ ❤️ می\u200cروم");
});

Deno.test("a decision that is too long for a session's start hides no other", () => {
  const told = decisionsInstruction(
    ["語".repeat(700), "Short"].map((text) => ({ text, at: "2026-01-02T00:00:00Z" })),
  );
  assert.match(told, /\n- 2026-01-02: "Short"\nThere are more/);
});
