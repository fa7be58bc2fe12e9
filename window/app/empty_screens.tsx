/** The screens with no thread to show. */
import { CheckCheck, Inbox, KeyRound, Unplug } from "lucide-preact";
import type { VNode } from "preact";
import { waitingCount } from "../../core/states.ts";
import { count } from "../../core/text.ts";
import { Button, Failure, Snippet } from "../basics/parts.tsx";
import { Empty, Loading } from "../parts/pane/empty.tsx";
import { online, signIn, signInFailure } from "../state/connection/api.ts";
import { isWaiting, list, listFailure, rows, sections } from "../state/lists/list.ts";
import { seesEveryMachine } from "../state/lists/machines.ts";
import { waitingInAll } from "../state/lists/projects.ts";
import { go } from "../state/place/address.ts";

const SAMPLE = String
  .raw`printf ':::question\nDoes this work?\n- [ ] Yes\n- [ ] No\n:::\n' | inbox send --wait`;

export function SignedOut(): VNode {
  return (
    <Empty icon={KeyRound} title="Not signed in" heading="h1">
      {signInFailure.value
        ? <Failure text={signInFailure.value} />
        : <p>Only you can answer your agents. Run this in a terminal and open the link that it prints:</p>}
      <Snippet text="inbox url" />
    </Empty>
  );
}

/** An app on an iPhone's home screen shares no storage with its browser, so a link has to be pasted into it. */
export function NotPaired(): VNode {
  function pair(event: SubmitEvent): void {
    event.preventDefault();
    const pasted = new FormData(event.target as HTMLFormElement).get("link");
    const [code] = /\w{64}/.exec(`${pasted}`) ?? [];
    if (code) void signIn(new URLSearchParams({ code }));
    else signInFailure.value = "That is no pairing link.";
  }
  return (
    <Empty icon={KeyRound} title="This device is not paired" heading="h1">
      <p>Run this on your computer, and scan the code that it shows:</p>
      <Snippet text={`inbox pair ${location.origin}`} />
      <form class="line pairing" onSubmit={pair}>
        <input name="link" aria-label="Pairing link" placeholder="Or paste its link" autocomplete="off" />
        <button type="submit" class="button">Pair</button>
      </form>
      {signInFailure.value && <Failure text={signInFailure.value} />}
    </Empty>
  );
}

export function FirstRun(): VNode {
  return (
    <Empty icon={Inbox} title="Your agents' questions will land here" heading="h1">
      <p>Start a coding agent as usual, and it shows here. Each has to be connected once:</p>
      <Snippet text="inbox connect" />
      <p>Or ask yourself a question now, to see how it works:</p>
      <Snippet text={SAMPLE} />
    </Empty>
  );
}

export function NothingOpen(): VNode {
  if (!online.value || listFailure.value) {
    return (
      <Empty icon={Unplug} title="Cannot tell what is waiting">
        <p>{online.value ? "The list could not be read." : "The Inbox is not answering."}</p>
      </Empty>
    );
  }
  if (!list.value) return <Loading />;
  if (!waitingInAll.value && !seesEveryMachine.value) {
    return (
      <Empty icon={Unplug} title="Not every machine can be seen">
        <p>Cannot tell what waits there. No agent is waiting on the others.</p>
      </Empty>
    );
  }
  if (!waitingInAll.value) {
    return (
      <Empty icon={CheckCheck} title="All answered">
        <p>No agent is waiting on you.</p>
      </Empty>
    );
  }
  const listed = waitingCount(sections.value);
  const elsewhere = waitingInAll.value - listed;
  const isAllAway = !rows.value.some(isWaiting);
  return (
    <Empty
      icon={Inbox}
      title={listed ? `${count(listed, "thread")} waiting on you` : "Nothing waits in this list"}
    >
      {listed > 0 && (isAllAway ? <p>All on a machine that is away.</p> : (
        <p>
          Press <kbd>Enter</kbd> to start.
        </p>
      ))}
      {elsewhere > 0 && (
        <Button
          label={`Show all: ${elsewhere} waiting elsewhere`}
          run={() => go({ view: "", project: "", q: "" })}
        />
      )}
    </Empty>
  );
}
