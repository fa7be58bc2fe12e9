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

/** The task, with the first that is on offer for each choice that the person has not made. */
function withDefaults(given: Task, { hosts, folders }: MachineStarts): Task {
  return {
    ...given,
    host: given.host || (hosts[0]?.id ?? ""),
    folder: given.folder || (folders[0]?.path ?? ""),
  };
}

/** A choice that is no longer on offer is never replaced without a word, since the task would run somewhere else. */
function missingIn({ host, folder }: Task, { hosts, folders }: MachineStarts): string | undefined {
  if (!folders.some(({ path }) => path === folder)) {
    return `Choose a project. Inbox does not know ${folder} there.`;
  }
  if (!hosts.some(({ id }) => id === host)) return `Choose an agent. ${host} cannot be started there.`;
}

function obstacleOn({ unavailable, hosts, folders }: MachineStarts): string | undefined {
  if (unavailable) return unavailable;
  if (!hosts.length) return 'No agent that Inbox can start is connected there. Run "inbox connect".';
  if (!folders.length) return 'Inbox knows no project there yet. Run "inbox start" or any agent in one.';
}

function Picker(
  { label, value, choose, children }: {
    label: string;
    choose(value: string): void;
    value: string;
    children: ComponentChildren;
  },
): VNode {
  return (
    <label>
      {label}
      <select value={value} onChange={({ currentTarget }) => choose(currentTarget.value)}>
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
  const offer = machines.find(({ machine = "" }) => machine === task.value.machine);
  const [shown, obstacle] = [offer && withDefaults(task.value, offer), offer && obstacleOn(offer)];
  const isAway = machines.length > 0 && !offer;
  const warning = isAway
    ? `${task.value.machine} is away. Choose another machine.`
    : obstacle ?? (offer && missingIn(shown!, offer));
  const isRepository = (folder: string): boolean =>
    offer?.folders.some(({ path, is_repository }) => path === folder && is_repository) ?? false;
  async function start(): Promise<void> {
    failure.value = null;
    if (shown && !warning) await startSession(shown).catch((error) => failure.value = messageOf(error));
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
          isHeld={!shown || Boolean(warning) || isStarting.value}
          run={start}
        />
      }
    >
      <fieldset
        class="form"
        inert={isStarting.value}
        onKeyDown={(event) => chordOf(event) === CHORDS.send && start()}
      >
        {(isAway || machines.length > 1) && (
          <Picker
            label="Machine"
            choose={(machine) => editTask({ machine, host: "", folder: "" })}
            value={task.value.machine}
          >
            {machines.map(({ machine = "" }) => (
              <option key={machine} value={machine}>{machine || "This machine"}</option>
            ))}
          </Picker>
        )}
        {warning && <p class="warning" role="status">{warning}</p>}
        {offer && shown && !obstacle && (
          <>
            <Picker
              label="Project"
              choose={(folder) => editTask({ folder, ...!isRepository(folder) && { worktree: null } })}
              value={shown.folder}
            >
              {offer.folders.map(({ path, project }) => (
                <option key={path} value={path}>{project}: {path}</option>
              ))}
            </Picker>
            <Picker label="Agent" choose={(host) => editTask({ host })} value={shown.host}>
              {offer.hosts.map(({ id, title }) => <option key={id} value={id}>{title}</option>)}
            </Picker>
            <label class="tick">
              <input
                type="checkbox"
                checked={shown.worktree !== null}
                disabled={shown.worktree === null && !isRepository(shown.folder)}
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
            value={task.value.words}
            onInput={({ currentTarget }) => editTask({ words: currentTarget.value })}
          />
        </label>
        {failure.value && <Failure text={failure.value} />}
      </fieldset>
    </Modal>
  );
}
