import { TriangleAlert, Unplug } from "lucide-preact";
import type { VNode } from "preact";
import { count } from "../../core/text.ts";
import { online, post } from "../state/api.ts";
import { list } from "../state/list.ts";
import { Button } from "./parts.tsx";

export function Banners(): VNode {
  const { notice, damaged = [] } = list.value ?? {};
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
      {notice && (
        <p class="banner">
          <TriangleAlert />
          <span>{notice.message}</span>
          <Button label="Dismiss" run={() => post("notice/dismiss")} />
        </p>
      )}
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
