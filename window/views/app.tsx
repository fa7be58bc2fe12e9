import type { VNode } from "preact";
import { key } from "../state/api.ts";
import { viewed } from "../state/files.ts";
import { list, projects } from "../state/list.ts";
import { openId } from "../state/navigation.ts";
import { editors } from "../state/threads.ts";
import { Banners } from "./banners.tsx";
import { Dialog, Toast } from "./dialogs.tsx";
import { FirstRun, MissingThread, NothingOpen, SignedOut } from "./empty.tsx";
import { List } from "./list.tsx";
import { Sidebar } from "./sidebar.tsx";
import { ThreadView } from "./thread.tsx";
import { Viewer } from "./viewer.tsx";

function Pane(): VNode | null {
  if (!openId.value) return list.value && <NothingOpen />;
  const editor = editors.value.get(openId.value);
  if (editor === null) return <MissingThread />;
  return editor ? <ThreadView key={editor.id} editor={editor} /> : null;
}

export function App(): VNode {
  if (!key.value) {
    return (
      <main class="alone">
        <SignedOut />
      </main>
    );
  }
  const firstRun = list.value && !projects.value.length && !openId.value;
  return (
    <div class="app">
      <Banners />
      {firstRun
        ? (
          <main class="alone">
            <FirstRun />
          </main>
        )
        : (
          <div class={`columns ${openId.value ? "reading" : ""} ${viewed.value ? "viewing" : ""}`}>
            <Sidebar />
            <main>
              <h1 class="unseen">Inbox</h1>
              <List />
              <section class="pane" aria-label="Thread">
                <Pane />
              </section>
              {viewed.value && <Viewer key={viewed.value.sha256} file={viewed.value} />}
            </main>
          </div>
        )}
      <Dialog />
      <Toast />
    </div>
  );
}
