/** Runs a fixed script. Every value reaches it in its environment, and so is never read as script. */
export function powerShell(
  script: string,
  values: Record<string, string>,
  options: Deno.CommandOptions,
): Deno.Command {
  return new Deno.Command("powershell.exe", {
    ...options,
    args: ["-NoProfile", "-NonInteractive", "-Command", script],
    env: { ...options.env, ...values },
  });
}
