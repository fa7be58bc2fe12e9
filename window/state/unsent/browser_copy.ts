/**
 * The browser's copy of what the server has not saved yet. It outlives the tab. Each tab writes under keys of its
 * own, so that none overwrites another's text, and takes over the copies of tabs that have closed.
 */
const PREFIX = "inbox.unsent";
/** Every tab holds a Web Lock of this name for as long as it lives. */
const TAB_ID = crypto.randomUUID();
const isLocked = new Promise((locked) =>
  navigator.locks.request(TAB_ID, () => new Promise(() => locked(true)))
);

let closedTabIds = new Set<string>();

function tabIdOf(key: string): string {
  return key.slice(key.lastIndexOf("/") + 1);
}

/** Finds out whose copies can be taken over. A tab that lives may yet send what its copy holds. */
export async function findClosedTabs(): Promise<void> {
  const writerIds = new Set(keysUnder().map(tabIdOf));
  await isLocked;
  const { held = [] } = writerIds.size ? await navigator.locks.query() : {};
  closedTabIds = writerIds.difference(new Set(held.map(({ name }) => name)));
}

/** The keys under a path, which is a thread's id and then a field's name. */
function keysUnder(...path: string[]): string[] {
  return Object.keys(localStorage).filter((key) => key.startsWith([PREFIX, ...path, ""].join("/")));
}

/** The threads that have a copy. With a thread's id, the messages whose picks have one. */
export function idsWithCopies(...thread: [] | [id: string]): string[] {
  return [...new Set(keysUnder(...thread).flatMap((key) => key.split("/")[thread.length + 1] ?? []))];
}

export function eraseCopies(threadId: string): void {
  for (const key of keysUnder(threadId)) localStorage.removeItem(key);
}

/** The copy of one field. */
export class BrowserCopy<T> {
  readonly #key: string;

  constructor(readonly threadId: string, readonly name: string) {
    this.#key = [PREFIX, threadId, name, TAB_ID].join("/");
  }

  /** Takes over the next copy that a closed tab left, if there is one. */
  takeFound(): T | null {
    const key = closedTabIds.size &&
      keysUnder(this.threadId, this.name).find((key) => closedTabIds.has(tabIdOf(key)));
    if (!key) return null;
    const text = localStorage.getItem(key);
    localStorage.removeItem(key);
    return text === null ? this.takeFound() : JSON.parse(text);
  }

  /** Says whether the browser had room for it. */
  write(value: T): boolean {
    try {
      localStorage.setItem(this.#key, JSON.stringify(value));
      return true;
    } catch {
      this.erase();
      return false;
    }
  }

  erase(): void {
    localStorage.removeItem(this.#key);
  }
}
