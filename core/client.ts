/** The typed client of the window and the commands. It imports only the types of the table, so it loads no schema. */
import { machineOf, ownId, withMachineIds, withOwnFields } from "./machines/ids.ts";
import type { ParamOf, Read, RouteName, Written } from "./routes.ts";

export interface Whereabouts {
  /** For a message or a file, whose id names no machine: the thread or the session that it lies in. */
  within?: string;
  machine?: string;
}

/** What a route is called with: the parameters of its path by their names, its `query` and its `body`. */
export type Given<Name extends RouteName> =
  & Record<ParamOf<Name>, string>
  & Written<Name>
  & { query?: Partial<Read<Name, "query", never>> }
  & Whereabouts;

export type AnswerTo<Name extends RouteName, With = unknown> = With extends { query: { fold: true } }
  ? Read<Name, "folded">
  : With extends { query: { machines: true } } ? Read<Name, "joined", Read<Name, "answer">>
  : Read<Name, "answer">;

export interface Client {
  <Name extends RouteName, const With extends Given<Name>>(
    name: Name,
    given: With,
  ): Promise<AnswerTo<Name, With>>;
  <Name extends NeedsNothing>(name: Name): Promise<AnswerTo<Name>>;
}

type NeedsNothing = {
  [Name in RouteName]: Record<never, never> extends Given<Name> ? Name : never;
}[RouteName];

interface AnyGiven extends Whereabouts {
  query?: object;
  body?: object;
}

/** A route's path below /api/inbox, with its parameters and its query. */
export function pathOf(name: string, params: object, query: object = {}): string {
  const valueOf = (_: string, param: string): string => encodeURIComponent(Reflect.get(params, param) ?? "");
  const fields = Object.entries(query).filter(([, value]) => value !== undefined);
  const path = name.replace(/^\w+ \//, "").replace(/:(\w+)/g, valueOf);
  return fields.length ? `${path}?${new URLSearchParams(fields)}` : path;
}

export interface Addressed {
  path: string;
  /** Only of a POST. */
  body?: object;
  machine?: string;
}

/** Where a call goes, which its ids decide. */
export function addressOf(
  name: RouteName,
  given: AnyGiven & { id?: string; sha256?: string } = {},
): Addressed {
  const { within, id, query, body = {} } = given;
  const machine = given.machine ?? machineOf(within ?? id ?? Reflect.get(body, "project") ?? "");
  const path = pathOf(name, { ...given, id: id && ownId(id, machine) }, query);
  return {
    machine,
    path: machine ? `machines/${machine}/${path}` : path,
    body: name.startsWith("POST") ? withOwnFields(body, machine) : undefined,
  };
}

/** `send` resolves with the JSON of a success. */
export function clientOver(send: (call: Addressed) => Promise<unknown>): Client {
  return (async (name: RouteName, given?: AnyGiven) => {
    const call = addressOf(name, given);
    return withMachineIds(await send(call), call.machine);
  }) as Client;
}
