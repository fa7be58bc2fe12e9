/** Shows a pane in the terminal that last used its tmux server. `server` is the value of TMUX there. */
export async function showPane(server: string, pane: string): Promise<void> {
  const socket = server.replace(/,\d+,-?\d+$/, "");
  if (!/^%\d+$/.test(pane)) throw new Error("TMUX_PANE names no pane.");
  const commands = ["select-window", "select-pane", "switch-client"].flatMap((
    name,
  ) => [name, "-t", pane, ";"]);
  const { success, stderr } = await new Deno.Command("tmux", {
    args: ["-S", socket, ...commands],
    stdin: "null",
  }).output();
  if (!success) throw new Error(`tmux said: ${new TextDecoder().decode(stderr).trim()}.`);
}
