import { useComputed } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Marked } from "../../basics/marks.tsx";
import { Time } from "../../basics/parts.tsx";
import { openRow, selectedId } from "../../state/actions/navigation.ts";
import { listedProject, listedQuery } from "../../state/lists/list.ts";
import { linkTo, placeOf, view } from "../../state/place/address.ts";

/** Opens the row in the click's own turn, so that no key comes between. Other clicks are the browser's. */
function onClick(event: MouseEvent, id: string): void {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  void openRow(id);
}

interface Props {
  id: string;
  subject: string;
  /** It stands before the subject. */
  mark?: ComponentChildren;
  at: string;
  about: ComponentChildren;
  isFresh?: boolean;
  /** The message that a search found. */
  message?: string;
  children: ComponentChildren;
}

/** A row of the list, whatever it stands for. */
export function RowLink({ id, subject, mark, at, about, isFresh, message, children }: Props): VNode {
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
        <span class="line">
          {mark}
          <bdi class="subject clip">
            <Marked text={subject} />
          </bdi>
          <Time at={at} />
        </span>
        <span class="line about">{about}</span>
        {children}
      </a>
    </li>
  );
}
