/** What serves one route of the table in core/routes.ts. Its caller has passed the guards, and its input has been checked. */
import type { Context } from "hono";
import type { ParamOf, Read, RouteName } from "../../core/routes.ts";
import type { Inbox } from "../../inbox/inbox.ts";
import type { Door } from "../access/keyring.ts";
import type { Instance } from "../instance.ts";

export interface Call<Name extends RouteName = RouteName> {
  instance: Instance;
  inbox: Inbox;
  params: Record<ParamOf<Name>, string>;
  query: Read<Name, "query">;
  body: Read<Name, "body">;
  door: Door;
  http: Context;
}

type Answer<Name extends RouteName> = Read<Name, "answer", Response>;

export type Operations = { [Name in RouteName]: (call: Call<Name>) => Answer<Name> | Promise<Answer<Name>> };

export const OK = { ok: true } as const;
