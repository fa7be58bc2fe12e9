import { CircleArrowUp, type LucideIcon, TriangleAlert, Unplug } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { awayText } from "../../../core/machines/text.ts";
import type { MachineState } from "../../../core/machines/wire.ts";
import { count } from "../../../core/text.ts";
import { Button, Time } from "../../basics/parts.tsx";
import { call, online, serverSession } from "../../state/connection/api.ts";
import { list } from "../../state/lists/list.ts";
import { awayMachines, machineProblems } from "../../state/lists/machines.ts";
import { notifying, setNotifying } from "../../state/notifying/notifying.ts";
import { windowNews } from "../../state/notifying/presence.ts";

/** Reloads once the new server answers, since its window may be new too. */
async function restart(): Promise<void> {
  await call("POST /restart");
  const old = serverSession.peek();
  serverSession.subscribe((current) => current !== old && location.reload());
}

function Banner(
  { icon: Icon = TriangleAlert, action, children }: {
    icon?: LucideIcon;
    action?: VNode | false;
    children: ComponentChildren;
  },
): VNode {
  return (
    <p class={`line banner ${Icon === CircleArrowUp ? "update" : ""}`}>
      <Icon />
      <span>{children}</span>
      {action}
    </p>
  );
}

function Away({ machine }: { machine: MachineState }): VNode {
  const { name, error, since } = machine;
  const retry = <Button label="Try now" run={() => call("POST /machines/:name/retry", { name })} />;
  return (
    <Banner icon={Unplug} action={Boolean(error) && retry}>
      {awayText(machine)} {error && (
        <>
          Since <Time at={since} clock />.
        </>
      )}
    </Banner>
  );
}

function NotTold(): VNode {
  const { desktop_failure, command_failure } = windowNews.value ?? {};
  const offer = <Button label="Notify in this browser" run={() => setNotifying(true)} />;
  return (
    <>
      {desktop_failure && !notifying.value && (
        <Banner action={offer}>
          The Inbox's machine could not show a notification. {desktop_failure}
        </Banner>
      )}
      {command_failure && <Banner>The notify command failed: {command_failure}</Banner>}
    </>
  );
}

export function Banners(): VNode {
  const { notice, update, damaged = [], faults = [] } = list.value ?? {};
  const problems = [...machineProblems.value, ...faults.map((fault) => `Agents cannot be woken. ${fault}`)];
  return (
    <aside class="banners" aria-label="Notices" aria-live="polite">
      {online.value
        ? awayMachines.value.map((machine) => <Away key={machine.name} machine={machine} />)
        : (
          <Banner icon={Unplug}>
            Disconnected, and trying again. What you type is kept. If the Inbox is stopped, run{" "}
            <code>inbox</code>.
          </Banner>
        )}
      {problems.map((problem) => <Banner key={problem}>{problem}</Banner>)}
      <NotTold />
      {update && (
        <Banner icon={CircleArrowUp} action={<Button label="Restart" run={restart} />}>
          Version {update.version}{" "}
          is installed. Restart the Inbox and then your agents. Drafts and replies are kept.
        </Banner>
      )}
      {notice && (
        <Banner action={<Button label="Dismiss" run={() => call("POST /notice/dismiss")} />}>
          {notice.message}
        </Banner>
      )}
      {damaged.length > 0 && (
        <Banner>
          Skipped {count(damaged.length, "damaged line")} in the data folder; everything else is here.{" "}
          <code>inbox status</code> says where.
        </Banner>
      )}
    </aside>
  );
}
