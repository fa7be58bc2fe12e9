/**
 * A started host gets the environment of a new terminal. The Inbox's own will not do: an agent's shim may have started it, with
 * most variables stripped, or with those that tell a host that it runs inside another.
 */

/** Who and where the person is, their desktop and keyring, and the folders in which the hosts were found to be connected. */
const CARRIED = [
  ["HOME", "USER", "LOGNAME", "SHELL", "PATH", "LANG", "TMPDIR", "INBOX_DATA_DIR"],
  ["SSH_AUTH_SOCK", "DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"],
  [
    "XDG_CONFIG_HOME",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "COPILOT_HOME",
    "OPENCODE_CONFIG_DIR",
    "PI_CODING_AGENT_DIR",
  ],
].flat();

/** tmux sets SHELL to the person's. It is interactive, since many keep their PATH and keys in a file that only such a shell reads. */
const LOG_IN = `case "\${SHELL##*/}" in
  fish) exec "$SHELL" -l -i -c 'exec $argv' "$@" ;;
  bash | zsh | ksh | dash) exec "$SHELL" -l -i -c 'exec "$@"' sh "$@" ;;
  *) exec /bin/sh -l -c 'exec "$@"' sh "$@" ;;
esac`;

/** This comes after the person's profile, which may change the folder. */
const ENTER_FOLDER = 'cd "$1" && shift && exec env "$@"';

export function personsVariables(): Record<string, string> {
  return Object.fromEntries(CARRIED.map((name) => [name, Deno.env.get(name)]).filter(([, value]) => value));
}

/** The scripts are constant, and all else reaches them as arguments, so no shell reads it as a command. */
export function inLoginShell(folder: string, env: Record<string, string>, command: string[]): string[] {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return [
    "/bin/sh",
    "-c",
    LOG_IN,
    "sh",
    "/bin/sh",
    "-c",
    ENTER_FOLDER,
    "sh",
    folder,
    ...variables,
    ...command,
  ];
}
