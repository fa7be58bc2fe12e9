/** What a snapshot of a working tree is compared with, and whether the tree has moved since. */
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { coalesced } from "../../../core/coalesced.ts";
import { messageOf } from "../../../core/errors.ts";
import { isSnapshot } from "../../../core/review/snapshot.ts";
import { count } from "../../../core/text.ts";
import { throttle } from "../../../core/throttle.ts";
import { attempt } from "../../basics/overlays.ts";
import { Button } from "../../basics/parts.tsx";
import { showChanges } from "../../state/actions/show_changes.ts";
import type { Reading } from "../../state/threads/reading.ts";
import { TREE_BASES, type TreeBase } from "../../state/threads/snapshots.ts";

/** In milliseconds: the least and the most time between two looks at the tree. Each runs git. */
const BETWEEN_LOOKS = { least: 3_000, most: 20_000 };

const LABELS: Record<TreeBase, string> = { branch: "Whole branch", uncommitted: "Uncommitted" };

interface Props {
  reading: Reading;
  sha256: string;
}

/** Looks at the tree now and then, and when the session has done something. Returns why the last look failed, if it did. */
function useTreeWatch({ reading: { editor: { snapshots }, session }, sha256 }: Props): string | null {
  const failure = useSignal<string | null>(null);
  const stop = useMemo(() => new AbortController(), []);
  const look = useMemo(() =>
    throttle<void>(
      BETWEEN_LOOKS.least,
      coalesced(async () => {
        const live = session.peek();
        if (!live || live.away || document.hidden || stop.signal.aborted) return;
        failure.value = await snapshots.check(live.id, sha256).then(() => null, messageOf);
      }),
    ), []);
  const { id, away, steps_cursor, turn_since, state } = session.value ?? {};
  const age = performance.now() - (snapshots.about(sha256)?.at ?? -Infinity);
  const isJustTaken = useRef(age < BETWEEN_LOOKS.least);
  useLayoutEffect(() => {
    if (!isJustTaken.current) look();
    isJustTaken.current = false;
  }, [id, away, steps_cursor, turn_since, state]);
  useEffect(() => {
    const looks = setInterval(look, BETWEEN_LOOKS.most);
    document.addEventListener("visibilitychange", () => look(), stop);
    return () => {
      clearInterval(looks);
      stop.abort();
    };
  }, []);
  return failure.value;
}

export function BaseChoice({ reading, sha256 }: Props): VNode {
  const { snapshots } = reading.editor;
  const base = snapshots.about(sha256)?.base ?? "";
  if (!reading.session.value) return <span class="count">A snapshot. Its session has closed.</span>;
  return (
    <select
      aria-label="Which changes"
      value={base}
      aria-busy={snapshots.isTaking.value}
      onChange={({ currentTarget }) => attempt(() => showChanges(reading, [currentTarget.value as TreeBase]))}
    >
      {!base && <option value="" disabled>Snapshot</option>}
      {TREE_BASES.map((each) => <option key={each} value={each}>{LABELS[each]}</option>)}
    </select>
  );
}

export function SnapshotNotes(props: Props): VNode {
  const { reading, reading: { editor: { snapshots, unsent } }, sha256 } = props;
  const failure = useTreeWatch(props);
  const { base, warnings = [], hasMoved } = snapshots.about(sha256) ?? {};
  const elsewhere = unsent.comments.unsent.value.filter((each) =>
    each.sha256 !== sha256 && isSnapshot({ id: each.attachment_id, sha256: each.sha256 })
  );
  return (
    <div class="snapshot-notes" role="status">
      {hasMoved && (
        <p class="warning">
          <span>The working tree has changed since this snapshot.</span>
          {reading.session.value && (
            <Button
              label="Show it as it is now"
              isHeld={snapshots.isTaking.value}
              run={() => showChanges(reading, base && [base, "branch"])}
            />
          )}
        </p>
      )}
      {warnings.length > 0 && (
        <p class="warning">
          <span>{warnings.join("\n")}</span>
        </p>
      )}
      {failure && !hasMoved && <p class="count">The tree may have changed since. {failure}</p>}
      {elsewhere.length > 0 && (
        <p class="count">Send also holds {count(elsewhere.length, "comment")} on another snapshot.</p>
      )}
    </div>
  );
}
