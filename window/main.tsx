import { effect, untracked } from "@preact/signals";
import { render } from "preact";
import { followAddressBar } from "./app/address_bar.ts";
import { App } from "./app/app.tsx";
import { onMouse } from "./app/clicks.ts";
import { follow } from "./app/follow.ts";
import { findField, onKey } from "./app/keys.ts";
import { keepTitle } from "./features/notices/title.ts";
import { noteDragging, noteSelection } from "./parts/quoting/quote.ts";
import { showAddress } from "./state/actions/navigation.ts";
import { key } from "./state/connection/api.ts";
import { forgetList } from "./state/lists/list.ts";
import { editors, saveUnsaved } from "./state/threads/editors.ts";
import { earlyWords } from "./state/threads/open_thread.ts";
import { noteTyping } from "./state/unsent/typing.ts";

await followAddressBar();

effect(() => {
  const secret = key.value;
  if (!secret) return forgetList();
  const stops = untracked(() => [showAddress(), follow(secret)]);
  return () => stops.forEach((stop) => stop());
});

render(<App />, document.body);
keepTitle();

addEventListener("keydown", (event) => key.peek() && onKey(event));
addEventListener("mousedown", onMouse, { capture: true });
addEventListener("click", onMouse, { capture: true });
addEventListener("paste", () => key.peek() && findField());
addEventListener("input", noteTyping);
addEventListener("scroll", noteSelection, { capture: true });
for (const type of ["pointerdown", "pointerup", "pointercancel"] as const) {
  addEventListener(type, noteDragging);
}
document.addEventListener("selectionchange", noteSelection);
addEventListener("beforeunload", (event) => {
  saveUnsaved();
  if (earlyWords.values().some(Boolean) || editors.values().some(({ unsent }) => unsent.needsTab)) {
    event.preventDefault();
  }
});
