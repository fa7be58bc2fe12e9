import type { output } from "zod/mini";
import { parseInput, type Schema } from "../input.ts";
import type { Handlers, Methods } from "./peer.ts";

/** A table of methods, from the schema of each one's params. A method that `Results` lacks gives no result. */
export type MethodsOf<Params, Results = unknown> = {
  [Method in keyof Params]: [output<Params[Method]>, Method extends keyof Results ? Results[Method] : void];
};

type Schemas<Table extends Methods<Table>> = { [Method in keyof Table]: Schema<Table[Method][0]> };

/** The same handlers, each of which gets only params that fit its schema. Others fail with the name of the wrong field. */
export function checked<Table extends Methods<Table>>(
  schemas: Schemas<Table>,
  handlers: Handlers<Table>,
): Handlers<Table> {
  const all = { ...handlers };
  for (const method in all) {
    all[method] = (params, call) => handlers[method](parseInput(schemas[method], params), call);
  }
  return all;
}
