/**
 * The browser's copy of what the server has not saved yet. It outlives the tab. Each tab writes under keys of its
 * own, so that none overwrites another's text, and takes over the copies that it finds.
 */
const PREFIX = "inbox.unsent";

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
  readonly #found: string[];

  constructor(threadId: string, name: string) {
    this.#key = [PREFIX, threadId, name, crypto.randomUUID()].join("/");
    this.#found = keysUnder(threadId, name);
  }

  /** Takes over the next copy that another tab left, if there is one. */
  takeFound(): T | null {
    const key = this.#found.shift();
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
