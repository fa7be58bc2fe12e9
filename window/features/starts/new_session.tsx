/** The form that starts a session. */
import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { messageOf } from "../../../core/errors.ts";
import { chordOf, CHORDS } from "../../basics/chords.ts";
import { Modal } from "../../basics/dialogs.tsx";
import { Button, Failure } from "../../basics/parts.tsx";
import { isStarting, startSession } from "../../state/actions/start.ts";
import { projects } from "../../state/lists/projects.ts";
import { type MachineStarts, startsByMachine } from "../../state/lists/starts.ts";
import { projectId } from "../../state/place/address.ts";
import { editTask, type Task, task } from "../../state/unsent/task.ts";

/** The task, with the first that is on offer in place of each choice that is not. */
function asOffered(given: Task, { machine = "", hosts, folders }: MachineStarts): Task {
  const host = hosts.find(({ id }) => id === given.host) ?? hosts[0];
  const folder = folders.find(({ path }) => path === given.folder) ?? folders[0];
  const worktree = folder?.is_repository ? given.worktree : null;
  return { ...given, machine, host: host?.id ?? "", folder: folder?.path ?? "", worktree };
}

function obstacleOn({ unavailable, hosts, folders }: MachineStarts): string | undefined {
  if (unavailable) return unavailable;
  if (!hosts.length) return 'No agent that Inbox can start is connected there. Run "inbox connect".';
  if (!folders.length) return 'Inbox knows no project there yet. Run "inbox start" or any agent in one.';
}

function Picker(
  { label, field, value, children }: {
    label: string;
    field: keyof Task;
    value: string;
    children: ComponentChildren;
  },
): VNode {
  return (
    <label>
      {label}
      <select value={value} onChange={({ currentTarget }) => editTask({ [field]: currentTarget.value })}>
        {children}
      </select>
    </label>
  );
}

export function NewSession(): VNode {
  const failure = useSignal<string | null>(null);
  useEffect(() => {
    void startsByMachine.refresh();
    const listed = projects.peek().find(({ id }) => id === projectId.peek());
    if (listed && !task.peek().words) editTask({ machine: listed.machine ?? "", folder: listed.root });
  }, []);
  const machines = startsByMachine.last.value ?? [];
  const offer = machines.find(({ machine = "" }) => machine === task.value.machine) ?? machines[0];
  const [shown, obstacle] = [offer && asOffered(task.value, offer), offer && obstacleOn(offer)];
  async function start(): Promise<void> {
    failure.value = null;
    if (shown && !obstacle) await startSession(shown).catch((error) => failure.value = messageOf(error));
  }
  const label = isStarting.value ? "Starting…" : "Start";
  return (
    <Modal
      title="New session"
      main={
        <Button
          look="primary"
          label={label}
          chord="send"
          isHeld={!shown || Boolean(obstacle) || isStarting.value}
          run={start}
        />
      }
    >
      <div class="form" onKeyDown={(event) => chordOf(event) === CHORDS.send && start()}>
        {shown && machines.length > 1 && (
          <Picker label="Machine" field="machine" value={shown.machine}>
            {machines.map(({ machine = "" }) => (
              <option key={machine} value={machine}>{machine || "This machine"}</option>
            ))}
          </Picker>
        )}
        {obstacle && <p class="warning" role="status">{obstacle}</p>}
        {offer && shown && !obstacle && (
          <>
            <Picker label="Project" field="folder" value={shown.folder}>
              {offer.folders.map(({ path, project }) => (
                <option key={path} value={path}>{project}: {path}</option>
              ))}
            </Picker>
            <Picker label="Agent" field="host" value={shown.host}>
              {offer.hosts.map(({ id, title }) => <option key={id} value={id}>{title}</option>)}
            </Picker>
            <label class="tick">
              <input
                type="checkbox"
                checked={shown.worktree !== null}
                disabled={!offer.folders.find(({ path }) => path === shown.folder)?.is_repository}
                onChange={({ currentTarget }) => editTask({ worktree: currentTarget.checked ? "" : null })}
              />
              In a new git worktree
            </label>
            {shown.worktree !== null && (
              <label>
                Branch
                <input
                  autocomplete="off"
                  autocapitalize="none"
                  spellcheck={false}
                  value={shown.worktree}
                  onInput={({ currentTarget }) => editTask({ worktree: currentTarget.value })}
                />
              </label>
            )}
          </>
        )}
        <label>
          Task
          <textarea
            autofocus
            dir="auto"
            rows={4}
            readOnly={isStarting.value}
            value={task.value.words}
            onInput={({ currentTarget }) => editTask({ words: currentTarget.value })}
          />
        </label>
        {failure.value && <Failure text={failure.value} />}
      </div>
    </Modal>
  );
}
