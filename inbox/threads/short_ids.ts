/** The short form of a thread's id: the end of it, which is the random part. */
import { invalid } from "../../core/errors.ts";
import type { Catalog } from "../../store/catalog.ts";
import type { ThreadState } from "../../core/thread/state.ts";

const SHORTEST = 4;

/** Gives each thread the shortest ending that no other has. */
export function shortener(catalog: Catalog): (id: string) => string {
  const alike = Map.groupBy(catalog.threads().map(({ id }) => id), (id) => id.slice(-SHORTEST));
  return (id) => {
    const others = alike.get(id.slice(-SHORTEST))?.filter((other) => other !== id) ?? [];
    let length = SHORTEST;
    while (others.some((other) => other.endsWith(id.slice(-length)))) length++;
    return id.slice(-length).toLowerCase();
  };
}

/** The thread with that id, that message, or that short id in any letter case. */
export function findThread(catalog: Catalog, given: string): ThreadState {
  if (catalog.findPost(given) || given.length < SHORTEST) return catalog.thread(given);
  const ending = given.toUpperCase().replace(/^MSG_/, "msg_");
  const [id = given, ...others] = catalog.threads().map(({ id }) => id).filter((id) => id.endsWith(ending));
  if (others.length) {
    throw invalid("id", `More than one thread's id ends in "${given}". "inbox list" has longer ones.`);
  }
  return catalog.thread(id);
}
