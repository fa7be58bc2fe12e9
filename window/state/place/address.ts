/** Where the window is. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";

/** `message` is the one that the search `q` found in `thread`. */
const FIELDS = ["view", "project", "q", "thread", "message"] as const;

/** A field that is not set is empty. */
export type Address = Record<(typeof FIELDS)[number], string>;

export function addressIn(hash: string): Address {
  const given = new URLSearchParams(hash.slice(1));
  return Object.fromEntries(FIELDS.map((name) => [name, given.get(name) ?? ""])) as Address;
}

/** With `replaces`, Back skips the place that was left. */
export const address: Signal<Address & { replaces?: boolean }> = signal(addressIn(""));

export const projectId: ReadonlySignal<string> = computed(() => address.value.project);
export const query: ReadonlySignal<string> = computed(() => address.value.q);
export const openId: ReadonlySignal<string> = computed(() => address.value.thread);
/** The decisions take the place of both the list and the open row, so they give way to a row that is opened. */
export const showsDecisions: ReadonlySignal<boolean> = computed(() =>
  address.value.view === "decisions" && !openId.value
);
export const hitId: ReadonlySignal<string> = computed(() => address.value.message);

export function linkTo(place: Partial<Address>): string {
  const fields = `${new URLSearchParams(FIELDS.flatMap((name) => place[name] ? [[name, place[name]]] : []))}`;
  return fields ? `#${fields}` : "/";
}

export function go(change: Partial<Address>, { replaces = false } = {}): void {
  address.value = { ...address.peek(), ...change, replaces };
}

export function showDecisions(): void {
  go({ view: "decisions", thread: "", message: "" });
}
