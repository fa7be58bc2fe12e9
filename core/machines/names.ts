/** How a machine's name goes with an id, a project or a route. This machine has no name. */

/** It cannot be taken for an option, and needs no quoting in a path, an address or a shell. */
export const MACHINE_NAME = /^\w[\w.@-]{0,63}$/;

/** Such as `devbox:shop`. An id in this form can never be taken for one of another machine. */
export function onMachine(machine: string | undefined, name: string): string {
  return machine ? `${machine}:${name}` : name;
}

/** Undoes `onMachine` for an id. */
export function splitId(given: string): { machine?: string; id: string } {
  const [machine = "", ...rest] = given.split(":");
  return rest.length && MACHINE_NAME.test(machine) ? { machine, id: rest.join(":") } : { id: given };
}

export function machineOf(id: string): string | undefined {
  return splitId(id).machine;
}

/** The path by which a machine's own route is called from here. */
export function routeOn(machine: string | undefined, path: string): string {
  return machine ? `machines/${machine}/${path}` : path;
}

/** Such as `machines/devbox/threads/ID`, for "threads" and `devbox:ID`. */
export function routeTo(kind: string, given: string): string {
  const { machine, id } = splitId(given);
  return routeOn(machine, `${kind}/${encodeURIComponent(id)}`);
}
