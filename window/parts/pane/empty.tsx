/** What stands where there is nothing to show. */
import { CheckCheck, type LucideIcon, Unplug } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { Button } from "../../basics/parts.tsx";
import { openRow } from "../../state/actions/navigation.ts";

interface Props {
  icon: LucideIcon;
  title: string;
  heading?: "h1" | "h2";
  children?: ComponentChildren;
}

export function Empty({ icon: Icon, title, heading: Heading = "h2", children }: Props): VNode {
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

/** It fades in late, so that a quick read shows nothing. */
export function Loading(): VNode {
  return <p class="loading">Loading…</p>;
}

/** In place of a row that is gone, or with `why` of one that could not be read or drawn. */
export function Unshown(
  { title, why, retry, children }: { title: string; why?: string; retry?(): unknown; children?: string },
): VNode {
  return (
    <Empty icon={why ? Unplug : CheckCheck} title={title}>
      {why && <p role="alert">{why}</p>}
      {children && <p>{children}</p>}
      {retry && <Button label="Retry" run={retry} />}
      <Button label="Back to the list" run={() => openRow(null)} />
    </Empty>
  );
}
