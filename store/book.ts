import type { Project } from "../core/wire.ts";
import { keyPart } from "./ids.ts";
import type { Log } from "./history/log.ts";
import { Shelf } from "./shelf.ts";
import { type MessageEntry, NONE, type Post, type ThreadState } from "../core/thread/state.ts";

/** What the index holds for one project's log. */
export class Book {
  /** Null while the log has no thread. */
  project: Project | null = null;
  readonly shelf: Shelf = new Shelf();
  /** A start fills many small maps much faster than it would one large one. */
  readonly threads = new Map<string, ThreadState>();
  /** A thread's first message has the thread's id, and is found by that. */
  readonly #laterPosts = new Map<string, Post>();
  /** Messages and replies, in the log's order. */
  posts: Post[] = [];
  /** The idempotency marks of deleted messages. */
  readonly deletedSends = new Set<string>();
  /** Named threads, oldest first. */
  readonly #named = new Map<string, readonly ThreadState[]>();
  /** Agent messages by their idempotency key. It is filled when asked, so a start pays nothing for it. */
  readonly #keyed = new Map<string, readonly MessageEntry[]>();
  #keyedPosts = 0;

  constructor(readonly log: Log) {}

  findPost(id: string): Post | undefined {
    const first = this.threads.get(id)?.posts[0];
    return first?.id === id ? first : this.#laterPosts.get(id);
  }

  addPost(post: Post): void {
    if (post.id !== post.thread.id) this.#laterPosts.set(post.id, post);
    this.posts.push(post);
  }

  named(worktree: string, name: string): readonly ThreadState[] {
    return this.#named.get(`${worktree}\n${name}`) ?? NONE;
  }

  addNamed(worktree: string, name: string, thread: ThreadState): void {
    this.#named.set(`${worktree}\n${name}`, this.named(worktree, name).concat(thread));
  }

  /** The messages that were sent with the same key as that mark's. */
  withKeyOf(mark: string): readonly MessageEntry[] {
    for (const post of this.posts.slice(this.#keyedPosts)) {
      if (post.kind !== "message" || !post.idempotency) continue;
      const key = keyPart(post.idempotency);
      this.#keyed.set(key, this.#keyed.get(key)?.concat(post) ?? [post]);
    }
    this.#keyedPosts = this.posts.length;
    return this.#keyed.get(keyPart(mark)) ?? NONE;
  }

  forget(gone: ReadonlySet<ThreadState>): void {
    for (const { id, posts } of gone) {
      this.threads.delete(id);
      for (const post of posts) this.#laterPosts.delete(post.id);
    }
    this.posts = this.posts.filter(({ thread }) => !gone.has(thread));
    for (const [name, threads] of this.#named) {
      this.#named.set(
        name,
        threads.filter((each) => !gone.has(each)),
      );
    }
    this.#keyed.clear();
    this.#keyedPosts = 0;
    if (!this.posts.length) this.project = null;
  }
}
