import type { VNode } from "preact";
import { useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { messageOf } from "../../core/errors.ts";
import { Modal, Toast } from "../basics/dialogs.tsx";
import { dialog } from "../basics/overlays.ts";
import { Button } from "../basics/parts.tsx";
import { IS_DEVICE } from "../basics/screen.ts";
import { DecisionsView } from "../features/decisions/decisions_view.tsx";
import { List } from "../features/list/list_view.tsx";
import { Sidebar } from "../features/list/sidebar.tsx";
import { Banners } from "../features/notices/banners.tsx";
import { Viewer } from "../features/review/viewer.tsx";
import { SettingsForm } from "../features/settings/settings_form.tsx";
import { NewSession } from "../features/starts/new_session.tsx";
import { StoppedStarts, StoppedStartsBanner } from "../features/starts/stopped_starts.tsx";
import { ThreadView } from "../features/thread/thread_view.tsx";
import { Zoomable } from "../parts/files/zoomable.ts";
import { restFocus } from "../parts/focus/focus.ts";
import { Unshown } from "../parts/pane/empty.tsx";
import { key } from "../state/connection/api.ts";
import { list, listFailure } from "../state/lists/list.ts";
import { seesEveryMachine } from "../state/lists/machines.ts";
import { projects } from "../state/lists/projects.ts";
import { sessions } from "../state/lists/sessions.ts";
import { openId, showsDecisions } from "../state/place/address.ts";
import { keyOf, viewed } from "../state/place/viewed.ts";
import { openThread } from "../state/threads/open_thread.ts";
import { FirstRun, NothingOpen, NotPaired, SignedOut } from "./empty_screens.tsx";
import { Palette } from "./palette.tsx";

/** A row that cannot be drawn, such as a nonsensical one from another machine, takes nothing else with it. */
function Pane(): VNode {
  const [fault] = useErrorBoundary(reportError);
  if (fault) return <Unshown title="This could not be shown" why={messageOf(fault)} />;
  return openThread.value ? <ThreadView key={openThread.value} opened={openThread.value} /> : <NothingOpen />;
}

function Dialog(): VNode | null {
  const shown = dialog.value;
  if (!shown) return null;
  if (shown === "palette") return <Palette />;
  if (shown === "new_session") return <NewSession />;
  if (shown === "starts") return <StoppedStarts />;
  if (shown === "settings") {
    return (
      <Modal title="Settings">
        <SettingsForm />
      </Modal>
    );
  }
  if ("src" in shown) {
    return (
      <Modal title={shown.name}>
        <Zoomable picture={shown} meanwhile={<p>Loading…</p>} />
      </Modal>
    );
  }
  return (
    <Modal title={shown.title} actions={shown.actions}>
      <p>{shown.text}</p>
      {shown.warning && <p class="warning">{shown.warning}</p>}
    </Modal>
  );
}

export function App(): VNode {
  const opened = openId.value;
  useLayoutEffect(restFocus, [opened, showsDecisions.value]);
  if (!key.value) return <main class="alone">{IS_DEVICE ? <NotPaired /> : <SignedOut />}</main>;
  const firstRun = list.value && !listFailure.value && !projects.value.length && !sessions.value.length &&
    !opened && seesEveryMachine.value;
  return (
    <div class="app">
      <Banners />
      <StoppedStartsBanner />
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
              {showsDecisions.value ? <DecisionsView /> : (
                <>
                  <List />
                  <section class="pane" aria-label="Thread">
                    <Pane key={opened} />
                  </section>
                </>
              )}
              {viewed.value && <Viewer key={keyOf(viewed.value)} file={viewed.value} />}
            </main>
          </div>
        )}
      <Dialog />
      <Toast>
        <Button look="quiet" label="All commands" chord="palette" run={() => dialog.value = "palette"} />
      </Toast>
    </div>
  );
}
