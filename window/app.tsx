import type { VNode } from "preact";
import { key } from "./connection/api.ts";
import { viewed } from "./files/files.ts";
import { list, projects } from "./list/list.ts";
import { openId } from "./navigation/navigation.ts";
import { editors } from "./thread/editors.ts";
import { Banners } from "./notices/banners.tsx";
import { Dialog, Toast } from "./ui/dialogs.tsx";
import { FirstRun, MissingThread, NothingOpen, SignedOut } from "./empty_screens.tsx";
import { List } from "./list/list_view.tsx";
import { Sidebar } from "./list/sidebar.tsx";
import { ThreadView } from "./thread/thread_view.tsx";
import { Viewer } from "./files/viewer.tsx";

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
