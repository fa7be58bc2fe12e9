import type { VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { messageOf } from "../core/errors.ts";
import { IS_DEVICE, key } from "./connection/api.ts";
import { DecisionsView } from "./decisions/decisions_view.tsx";
import { viewed } from "./files/files.ts";
import { FirstRun, NothingOpen, NotPaired, SignedOut, Undrawn } from "./empty_screens.tsx";
import { Viewer } from "./files/viewer.tsx";
import { list, listFailure } from "./list/list.ts";
import { List } from "./list/list_view.tsx";
import { projects } from "./list/projects.ts";
import { Sidebar } from "./list/sidebar.tsx";
import { seesEveryMachine } from "./machines/machines.ts";
import { openId, showsDecisions, view } from "./navigation/address.ts";
import { Banners } from "./notices/banners.tsx";
import { openPrompt } from "./sessions/open_prompt.ts";
import { openSession } from "./sessions/open_session.ts";
import { PromptView } from "./sessions/prompt_view.tsx";
import { AgentList } from "./sessions/session_rows.tsx";
import { SessionView } from "./sessions/session_view.tsx";
import { sessions } from "./sessions/sessions.ts";
import { openThread } from "./thread/open_thread.ts";
import { ThreadView } from "./thread/thread_view.tsx";
import { Dialog, Toast } from "./ui/dialogs.tsx";

/** A row that cannot be drawn, such as a nonsensical one from another machine, takes nothing else with it. */
function Pane(): VNode {
  const [fault] = useErrorBoundary(reportError);
  if (fault) return <Undrawn why={messageOf(fault)} />;
  const [thread, prompt, session] = [openThread.value, openPrompt.value, openSession.value];
  if (thread) return <ThreadView key={thread} opened={thread} />;
  if (prompt) return <PromptView key={prompt} opened={prompt} />;
  return session ? <SessionView key={session} opened={session} /> : <NothingOpen />;
}

export function App(): VNode {
  if (!key.value) {
    return (
      <main class="alone">
        {IS_DEVICE ? <NotPaired /> : <SignedOut />}
      </main>
    );
  }
  const opened = openId.value;
  const firstRun = list.value && !listFailure.value && !projects.value.length && !sessions.value.length &&
    !opened && seesEveryMachine.value;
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
              {showsDecisions.value ? <DecisionsView /> : (
                <>
                  {view.value === "agents" ? <AgentList /> : <List />}
                  <section class="pane" aria-label="Thread">
                    <Pane key={opened} />
                  </section>
                </>
              )}
              {viewed.value && <Viewer key={viewed.value.id ?? viewed.value.sha256} file={viewed.value} />}
            </main>
          </div>
        )}
      <Dialog />
      <Toast />
    </div>
  );
}
