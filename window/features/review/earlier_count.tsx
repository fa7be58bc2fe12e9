import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { count } from "../../../core/text.ts";
import { Button } from "../../basics/parts.tsx";
import type { Earlier } from "../../parts/lines/file_comments.ts";
import type { Comments } from "../../state/unsent/comments.ts";

/** How many comments were carried over. Each press leads to the next one whose lines have not changed. */
export function EarlierCount({ carried, comments }: { carried: Earlier[]; comments: Comments }): VNode {
  const open = carried.flatMap(({ now, isChanged }) => now && !isChanged ? now : [])
    .sort((a, b) => (a.path ?? "").localeCompare(b.path ?? "") || a.from - b.from);
  const presses = useRef(0);
  const label = `${count(carried.length, "earlier comment")}, ${open.length || "none"} on unchanged lines`;
  return open.length
    ? <Button label={label} run={() => comments.wanted.value = open[presses.current++ % open.length]!} />
    : <span class="count">{label}</span>;
}
