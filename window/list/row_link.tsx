import { useComputed } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { linkTo, placeOf, view } from "../navigation/address.ts";
import { open, selectedId } from "../navigation/navigation.ts";
import { listedProject, listedQuery } from "./list.ts";

/** Opens the row in the click's own turn, so that no key comes between. Other clicks are the browser's. */
function onClick(event: MouseEvent, id: string): void {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  void open(id);
}

interface Props {
  id: string;
  isFresh?: boolean;
  /** The message that a search found. */
  message?: string;
  children: ComponentChildren;
}

/** A row of the list, whatever it stands for. */
export function RowLink({ id, isFresh, message, children }: Props): VNode {
  const selected = useComputed(() => selectedId.value === id).value;
  const link = useRef<HTMLAnchorElement>(null);
  useLayoutEffect(() => {
    if (selected) link.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  return (
    <li>
      <a
        ref={link}
        class={`row ${isFresh ? "fresh" : ""}`}
        href={linkTo({
          view: view.value,
          project: listedProject.value,
          q: listedQuery.value,
          ...placeOf(id),
          message,
        })}
        onClick={(event) => onClick(event, id)}
        aria-current={selected || undefined}
      >
        {children}
      </a>
    </li>
  );
}
