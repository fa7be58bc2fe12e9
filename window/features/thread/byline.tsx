import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { Time } from "../../basics/parts.tsx";

export function Byline(
  { icon: Icon, name, at, children }: {
    icon: LucideIcon;
    name: string;
    at: string;
    children?: ComponentChildren;
  },
): VNode {
  return (
    <p class="line byline">
      <span class="avatar">
        <Icon />
      </span>
      <bdi class="clip">{name}</bdi>
      <Time at={at} clock />
      {children}
    </p>
  );
}
