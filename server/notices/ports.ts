/** Connects the notifier to the running server. */
import { linkTo } from "../../core/attention/text.ts";
import { Ledger } from "../../store/pushed.ts";
import { readSettings } from "../../store/settings.ts";
import { explain, type Instance } from "../instance.ts";
import { REAL_CLOCK } from "./clock.ts";
import { takeFar } from "./far_waits.ts";
import type { Ports } from "./notifier.ts";
import type { Outlets } from "./outlets.ts";
import { lookAtThread, newsOf } from "./own_waits.ts";

/** The address that links lead to: that of the paired device which was used last, or else this machine's own. */
export function windowAddress({ access, registry }: Instance): string {
  return access.list().devices[0]?.origin ?? registry.url;
}

/** The instance holds the notifier, so it does not exist yet when this is called. */
export function portsOf(dir: string, outlets: Outlets, instance: () => Instance): Ports {
  return {
    clock: REAL_CLOCK,
    ledger: new Ledger(dir),
    settings: () => readSettings(dir),
    // No line names a thread that has been deleted.
    recheck: ({ thread }) => thread && lookAtThread(instance(), thread),
    newsOf: (wait) => newsOf(instance(), wait),
    takeFar: (...given) => takeFar(instance(), ...given),
    desktop: (notification) =>
      outlets.ask({ type: "notify_desktop", ...notification, url: instance().registry.url }),
    command: ({ title, body, thread }) =>
      outlets.ask({
        type: "run_notify_command",
        text: `${title}: ${body}\n${linkTo(windowAddress(instance()), thread)}\n`,
      }),
    changed: () => instance().inbox.watch.changed([]),
    fault: (error) => explain(instance(), error),
  };
}
