import { effect, untracked } from "@preact/signals";
import { render } from "preact";
import { App } from "./app.tsx";
import { noteDragging, noteSelection } from "./composer/quote.ts";
import { key, signInFromLink } from "./connection/api.ts";
import { follow } from "./connection/follow.ts";
import { onMouse } from "./input/clicks.ts";
import { noteFocus } from "./input/focus.ts";
import { onKey } from "./input/keys.ts";
import { endTyping } from "./input/stray_typing.ts";
import { forgetList } from "./list/list.ts";
import { followAddress } from "./navigation/address.ts";
import { noteOrder, showAddress } from "./navigation/navigation.ts";
import { keepAttention } from "./notices/attention.ts";
import { editors, saveUnsaved } from "./thread/editors.ts";

async function followLink(): Promise<void> {
  await signInFromLink();
  followAddress();
}

await followLink();

effect(() => {
  const secret = key.value;
  if (!secret) return forgetList();
  const stops = untracked(() => [showAddress(), follow(secret)]);
  return () => stops.forEach((stop) => stop());
});

render(<App />, document.body);
keepAttention();

addEventListener("hashchange", followLink);
addEventListener("keydown", (event) => key.peek() && onKey(event));
addEventListener("mousedown", onMouse, { capture: true });
addEventListener("click", onMouse, { capture: true });
addEventListener("pointerdown", endTyping);
addEventListener("pointerdown", noteOrder);
addEventListener("focus", noteOrder);
addEventListener("focusin", noteFocus);
addEventListener("focusout", ({ relatedTarget }) => relatedTarget || noteFocus());
addEventListener("scroll", noteSelection, { capture: true });
for (const type of ["pointerdown", "pointerup", "pointercancel"] as const) {
  addEventListener(type, noteDragging);
}
document.addEventListener("selectionchange", noteSelection);
addEventListener("beforeunload", (event) => {
  saveUnsaved();
  if ([...editors.values()].some(({ unsent }) => unsent.needsTab)) event.preventDefault();
});
