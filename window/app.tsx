import type { VNode } from "preact";
import { key } from "./connection/api.ts";
import { viewed } from "./files/files.ts";
import { FirstRun, NothingOpen, SignedOut } from "./empty_screens.tsx";
import { Viewer } from "./files/viewer.tsx";
import { list, listFailure } from "./list/list.ts";
import { List } from "./list/list_view.tsx";
import { projects } from "./list/projects.ts";
import { Sidebar } from "./list/sidebar.tsx";
import { Banners } from "./notices/banners.tsx";
import { openThread } from "./thread/open_thread.ts";
import { ThreadView } from "./thread/thread_view.tsx";
import { Dialog, Toast } from "./ui/dialogs.tsx";

export function App(): VNode {
  if (!key.value) {
    return (
      <main class="alone">
        <SignedOut />
      </main>
    );
  }
  const opened = openThread.value;
  const firstRun = list.value && !listFailure.value && !projects.value.length && !opened;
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
          <div class={`columns ${opened ? "reading" : ""} ${viewed.value ? "viewing" : ""}`}>
            <Sidebar />
            <main>
              <h1 class="unseen">Inbox</h1>
              <List />
              <section class="pane" aria-label="Thread">
                {opened ? <ThreadView key={opened} opened={opened} /> : <NothingOpen />}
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
