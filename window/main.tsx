import { effect, untracked } from "@preact/signals";
import { render } from "preact";
import { key, signInFromLink } from "./state/api.ts";
import { keepAttention, notifyOf } from "./state/attention.ts";
import { onKey } from "./state/keys.ts";
import { refreshList } from "./state/list.ts";
import { followEvents } from "./state/live.ts";
import { followAddress, noteOrder, openId } from "./state/navigation.ts";
import { noteSelection } from "./state/quote.ts";
import { loadThread, saveUnsaved } from "./state/threads.ts";
import { App } from "./views/app.tsx";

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
