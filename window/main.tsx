import { effect, untracked } from "@preact/signals";
import { render } from "preact";
import { key, signInFromLink } from "./connection/api.ts";
import { keepAttention, notifyOf } from "./notices/attention.ts";
import { onKey } from "./input/keys.ts";
import { refreshList } from "./list/list.ts";
import { followEvents } from "./connection/events.ts";
import { followAddress, noteOrder, openId } from "./navigation/navigation.ts";
import { noteSelection } from "./composer/quote.ts";
import { loadThread, saveUnsaved } from "./thread/editors.ts";
import { App } from "./app.tsx";

/** Reads again what an event may have changed: with no thread named, everything. */
function refresh(threadId?: string | null): void {
  void refreshList();
  if (openId.value && (!threadId || threadId === openId.value)) void loadThread(openId.value);
}

async function followLink(): Promise<void> {
  await signInFromLink();
  followAddress();
}

await followLink();
render(<App />, document.body);
keepAttention();

effect(() => {
  if (!key.value) return;
  untracked(refresh);
  return followEvents(key.value, {
    connected() {
      refresh();
      saveUnsaved();
    },
    changed: refresh,
    messageArrived: notifyOf,
  });
});

addEventListener("hashchange", followLink);
addEventListener("keydown", onKey);
document.addEventListener("selectionchange", noteSelection);
addEventListener("scroll", noteSelection, { capture: true });
addEventListener("focus", noteOrder);
addEventListener("pointerdown", noteOrder);
document.addEventListener("visibilitychange", () => document.hidden ? saveUnsaved() : key.value && refresh());
