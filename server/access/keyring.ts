/** Who is let in as the person: the rules for the keys of commands, links, browsers and devices. */
import { InboxError, messageOf } from "../../core/errors.ts";
import type { Inbox } from "../../inbox/inbox.ts";
import { pathIn } from "../../store/data_dir.ts";
import {
  endKey,
  hashOf,
  type Holder,
  KEY_ENDS,
  type KeyEnd,
  type KeyName,
  listKeys,
  noteUse,
  readKey,
  removeKey,
  type Scope,
  type StoredKey,
  writeKey,
} from "../../store/keys.ts";
import { newSecret } from "../../store/secrets.ts";
import { syncDir } from "../../system/files.ts";

const DAY = 86_400_000;
/** In milliseconds: how long a key lasts without use, before and after its first, and how often a use is noted. */
const TIMES = { unused: DAY, used: 90 * DAY, note: 60_000 };

/** The port that a key is shown at. A device's key is good at the devices' port alone, and no other key is. */
export type Door = "main" | "devices";
const SCOPES: Record<Door, Scope[]> = { main: ["browser", "command"], devices: ["device"] };

const REMEDIES: Record<Door, string> = {
  main: 'Run "inbox url" and open the link.',
  devices: 'Run "inbox pair" on your computer.',
};

export const REASONS: Record<KeyEnd, string> = {
  revoked: "This key was revoked.",
  lapsed: "This key has lapsed: a new link lasts a day, and any key 90 days without use.",
  raced:
    "A sign-in link that works only once was opened twice, so the key that it gave was revoked. If you opened it only once, " +
    "somebody else did too, and could act as you until then.",
};

/** `end` goes out as `reason`, by which the window knows that there is something to tell. */
export function refusal(door: Door, why: string, end?: KeyEnd): InboxError {
  return new InboxError("unauthorized", `${why} ${REMEDIES[door]}`, { reason: end });
}

export function idOf({ hash, holder }: StoredKey): string {
  return holder?.id ?? hash.slice(0, 8);
}

function isStale({ usedAt, holder }: StoredKey): boolean {
  return Date.now() - usedAt.getTime() > (holder ? TIMES.used : TIMES.unused);
}

export class Keyring {
  /** When the use of each key was last noted, by its hash. A full disk is not tried again at every call. */
  readonly #noted = new Map<string, number>();

  constructor(readonly inbox: Inbox) {}

  /** The key, if it is good at that door. The files are read each time, since commands write them too. */
  find(door: Door, secret = ""): StoredKey | undefined {
    const hash = hashOf(secret);
    return SCOPES[door].values().map((scope) => readKey(this.inbox.dir, { hash, scope }))
      .find((key) => key && this.#isGood(key));
  }

  /** Why `find` finds nothing. */
  whyNot(door: Door, secret = ""): InboxError {
    const name = { hash: hashOf(secret), scope: SCOPES[door][0]! };
    const end = this.#endOf(name) ?? (readKey(this.inbox.dir, name) && "lapsed");
    if (end) return refusal(door, REASONS[end], end);
    return refusal(door, door === "main" ? "Not signed in." : "This device is not paired.");
  }

  /** Keeps a key from lapsing. At its first use a link becomes a browser of that name. */
  noteUse(key: StoredKey, name: () => string): void {
    // A command keeps its own key fresh.
    if (key.scope === "command" || Math.abs(Date.now() - (this.#noted.get(key.hash) ?? 0)) < TIMES.note) {
      return;
    }
    this.#noted.set(key.hash, Date.now());
    try {
      noteUse(this.inbox.dir, key);
      if (!key.holder) writeKey(this.inbox.dir, key, { id: idOf(key), name: name(), codes: [] });
    } catch (error) {
      this.inbox.log(`failed to note the use of a key: ${messageOf(error)}`);
    }
  }

  /** The keys that are good. */
  list(scope?: Scope): StoredKey[] {
    return listKeys(this.inbox.dir, scope).filter((key) => this.#isGood(key));
  }

  /** Makes a key, which is returned and never stored. */
  add(scope: Scope, holder: Omit<Holder, "id">): string {
    const secret = newSecret();
    const hash = hashOf(secret);
    this.inbox.writer.write(() =>
      writeKey(this.inbox.dir, { hash, scope }, { id: hash.slice(0, 8), ...holder })
    );
    return secret;
  }

  /** It takes effect at once, also for an event stream that is open. */
  end(keys: StoredKey[], why: KeyEnd): void {
    if (!keys.length) return;
    const { dir, writer, watch } = this.inbox;
    try {
      writer.write(() => {
        for (const key of keys) endKey(dir, key, why);
        syncDir(pathIn(dir, "keys"));
      }, "Not every key was revoked");
    } finally {
      watch.changed([]);
    }
  }

  /** Ends the keys that have lapsed, and forgets those that ended long ago. */
  sweep(): void {
    const stale = listKeys(this.inbox.dir).filter(isStale);
    this.end(stale.filter(({ end }) => !end), "lapsed");
    for (const key of stale) if (key.end) removeKey(this.inbox.dir, key);
    this.#noted.clear();
  }

  #endOf(name: KeyName): KeyEnd | undefined {
    return KEY_ENDS.find((end) => readKey(this.inbox.dir, { ...name, end }));
  }

  /**
   * Whether a key works. A key that has ended stays so even if a backup brings its file back. Only a command's key can
   * return, since a command could write any new key anyway.
   */
  #isGood(key: StoredKey): boolean {
    return !key.end && !isStale(key) && (key.scope === "command" || !this.#endOf(key));
  }
}
