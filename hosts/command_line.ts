/** A host's own command, as the person typed it. */

export function commandLine(name: string, args: string): string {
  return `/${name} ${args}`.trimEnd();
}

/** For a command that would drop them, and with them the person's words. */
export function refuseArguments(name: string, args: string): void {
  if (args) throw new Error(`/${name} takes no arguments.`);
}
