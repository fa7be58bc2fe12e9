/** The data of each event on a stream. */
import * as z from "zod";
import { id, listOf, short, whole } from "./values.ts";

export const EVENTS = {
  hello: z.object({ serverSession: id, cursor: whole }),
  record: z.object({ seq: whole, kind: id, id: short, thread_id: id.nullable(), project_id: id.nullish() }),
  /** Names what has changed that no record tells of, as docs/reference/routes.md lists. */
  state: z.object({ changed: listOf(id) }),
};
