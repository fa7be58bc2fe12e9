/** A machine's name. This machine has none. */

/** It cannot be taken for an option, and needs no quoting in a path, an address or a shell. */
export const MACHINE_NAME = /^\w[\w.@-]{0,63}$/;

/** What the person calls a thing that may be on another machine, such as `devbox:shop`. */
export function onMachine(machine: string | undefined, name: string): string {
  return machine ? `${machine}:${name}` : name;
}
