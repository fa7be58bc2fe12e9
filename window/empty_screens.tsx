/** The screens with no thread to show. */
import { Bot, CheckCheck, Inbox, KeyRound, type LucideIcon, SearchX, Trash2, Unplug } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { count } from "../core/text.ts";
import { WAITING_SECTIONS } from "../core/states.ts";
import { signIn, signInFailure } from "./connection/api.ts";
import { list, listFailure, sections } from "./list/list.ts";
import { waitingCount } from "./list/projects.ts";
import { seesEveryMachine } from "./machines/machines.ts";
import { go, view } from "./navigation/address.ts";
import { open } from "./navigation/navigation.ts";
import { Button, Failure, Snippet } from "./ui/parts.tsx";

const SAMPLE = String
  .raw`printf ':::question\nDoes this work?\n- [ ] Yes\n- [ ] No\n:::\n' | inbox send --wait`;

interface Props {
  icon: LucideIcon;
  title: string;
  heading?: "h1" | "h2";
  children: ComponentChildren;
}

function Empty({ icon: Icon, title, heading: Heading = "h2", children }: Props): VNode {
  return (
    <div class="empty">
      <span class="emblem">
        <Icon />
      </span>
      <Heading>{title}</Heading>
      {children}
    </div>
  );
}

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

export function Undrawn({ why }: { why: string }): VNode {
  return (
    <Empty icon={Unplug} title="This could not be shown">
      <p role="alert">{why}</p>
      <Button label="Back to the list" run={() => open(null)} />
    </Empty>
  );
}

export function FirstRun(): VNode {
  return (
    <Empty icon={Inbox} title="Your agents' questions will land here" heading="h1">
      <p>Connect your coding agents:</p>
      <Snippet text="inbox connect" />
      <p>Or ask yourself a question now, to see how it works:</p>
      <Snippet text={SAMPLE} />
    </Empty>
  );
}

export function NothingOpen(): VNode {
  if (listFailure.value) {
    return (
      <Empty icon={Unplug} title="Cannot tell what is waiting">
        <p>The list could not be read.</p>
      </Empty>
    );
  }
  if (!list.value) return <Loading />;
  if (!waitingCount.value && !seesEveryMachine.value) {
    return (
      <Empty icon={Unplug} title="Not every machine can be seen">
        <p>No agent is waiting on those that can.</p>
      </Empty>
    );
  }
  if (!waitingCount.value) {
    return (
      <Empty icon={CheckCheck} title="All answered">
        <p>No agent is waiting on you.</p>
      </Empty>
    );
  }
  const listed = sections.value.filter(({ id }) => WAITING_SECTIONS.includes(id))
    .reduce((sum, { total }) => sum + total, 0);
  const elsewhere = waitingCount.value - listed;
  return (
    <Empty
      icon={Inbox}
      title={listed
        ? `${
          count(listed, sections.value.some(({ waits }) => waits.length) ? "thing" : "thread")
        } waiting on you`
        : "Nothing waits in this list"}
    >
      {listed > 0 && !view.value && (
        <p>
          Press <kbd>Enter</kbd> to start, or <kbd>?</kbd> for all keys.
        </p>
      )}
      {elsewhere > 0 && (
        <Button
          label={`Show all: ${elsewhere} waiting elsewhere`}
          run={() => go({ view: "", project: "", q: "" })}
        />
      )}
    </Empty>
  );
}

/** It fades in late, so that a quick read shows nothing. */
export function Loading(): VNode {
  return <p class="loading">Loading…</p>;
}

export function UnreadThread({ why, retry }: { why: string; retry(): unknown }): VNode {
  return (
    <Empty icon={Unplug} title="This thread could not be read">
      <p role="alert">{why}</p>
      <p>Whatever you have typed in it is kept.</p>
      <Button label="Retry" run={retry} />
      <Button look="quiet" label="Back to the list" run={() => open(null)} />
    </Empty>
  );
}

export function UnfetchedPrompt({ why, retry }: { why: string; retry(): unknown }): VNode {
  return (
    <Empty icon={Unplug} title="This prompt could not be fetched">
      <p role="alert">{why}</p>
      <p>It can still be answered in its terminal.</p>
      <Button label="Retry" run={retry} />
      <Button look="quiet" label="Back to the list" run={() => open(null)} />
    </Empty>
  );
}

export function NoResults({ query }: { query: string }): VNode {
  return (
    <Empty icon={SearchX} title="No results">
      <p>No thread has every word of “{query}”.</p>
      {!seesEveryMachine.value && <p>A machine that is away was not searched.</p>}
    </Empty>
  );
}

export function MissingThread(): VNode {
  return (
    <Empty icon={Trash2} title="No such thread">
      <p>It was deleted, or the link is for another Inbox.</p>
      <Button label="Back to the list" run={() => open(null)} />
    </Empty>
  );
}

export function Closed({ what }: { what: "prompt" | "session" }): VNode {
  return (
    <Empty icon={CheckCheck} title={`This ${what} has closed`}>
      <Button label="Back to the list" run={() => open(null)} />
    </Empty>
  );
}

export function NoAgents(): VNode {
  return (
    <Empty icon={Bot} title="No agent is running">
      <p>A session shows here from its start, once its host is connected:</p>
      <Snippet text="inbox connect" />
    </Empty>
  );
}
