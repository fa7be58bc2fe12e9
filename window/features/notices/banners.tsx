import { CircleArrowUp, TriangleAlert, Unplug } from "lucide-preact";
import type { VNode } from "preact";
import { awayText } from "../../../core/machines/text.ts";
import { count } from "../../../core/text.ts";
import { Button, Time } from "../../basics/parts.tsx";
import { call, online, serverSession } from "../../state/connection/api.ts";
import { list } from "../../state/lists/list.ts";
import { awayMachines, machineProblems } from "../../state/lists/machines.ts";

/** Reloads once the new server answers, since its window may be new too. */
async function restart(): Promise<void> {
  await call("POST /restart");
  const old = serverSession.peek();
  serverSession.subscribe((current) => current !== old && location.reload());
}

export function Banners(): VNode {
  const { notice, update, damaged = [], faults = [] } = list.value ?? {};
  return (
    <aside class="banners" aria-label="Notices" aria-live="polite">
      {!online.value && (
        <p class="banner">
          <Unplug />
          <span>
            Disconnected, and trying again. What you type is kept. If the Inbox is stopped, run{" "}
            <code>inbox</code>.
          </span>
        </p>
      )}
      {online.value && awayMachines.value.map((machine) => (
        <p class="banner" key={machine.name}>
          <Unplug />
          <span>
            {awayText(machine)} {machine.error && (
              <>
                Since <Time at={machine.since} clock />.
              </>
            )}
          </span>
          {machine.error && (
            <Button
              label="Try now"
              run={() => call("POST /machines/:name/retry", { name: machine.name })}
            />
          )}
        </p>
      ))}
      {machineProblems.value.map((problem) => (
        <p class="banner" key={problem}>
          <TriangleAlert />
          <span>{problem}</span>
        </p>
      ))}
      {update && (
        <p class="banner update">
          <CircleArrowUp />
          <span>
            Version {update.version}{" "}
            is installed. Restart the Inbox and then your agents. Drafts and replies are kept.
          </span>
          <Button label="Restart" run={restart} />
        </p>
      )}
      {notice && (
        <p class="banner">
          <TriangleAlert />
          <span>{notice.message}</span>
          <Button label="Dismiss" run={() => call("POST /notice/dismiss")} />
        </p>
      )}
      {faults.map((fault) => (
        <p class="banner" key={fault}>
          <TriangleAlert />
          <span>Agents cannot be woken. {fault}</span>
        </p>
      ))}
      {damaged.length > 0 && (
        <p class="banner">
          <TriangleAlert />
          <span>
            Skipped {count(damaged.length, "damaged line")} in the data folder; everything else is here.{" "}
            <code>inbox status</code> says where.
          </span>
        </p>
      )}
    </aside>
  );
}
