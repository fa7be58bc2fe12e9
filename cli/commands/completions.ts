/** Shell completions, written from the table of commands. */
import { type Args, type CommandSpec, UsageError } from "../command.ts";

type Commands = [name: string, spec: CommandSpec][];

function quoted(text: string): string {
  return `'${text.replaceAll("'", String.raw`'"'"'`)}'`;
}

function optionsOf({ options = {} }: CommandSpec): { flag: string; value?: string; help: string }[] {
  return Object.entries({ ...options, "--help": "Print the help" }).map(([option, help]) => {
    const [flag = "", value] = option.split(" ");
    return { flag, value, help };
  });
}

function takesFile({ positionals }: CommandSpec): boolean {
  return positionals?.[0].includes("FILE") ?? false;
}

function bash(commands: Commands): string {
  const names = commands.map(([name]) => name).filter(Boolean);
  const options = commands.flatMap(([, spec]) => optionsOf(spec));
  const flags = (isWanted: (value?: string) => unknown): string =>
    [...new Set(options.filter(({ value }) => isWanted(value)).map(({ flag }) => flag))].join("|");
  const cases = commands.map(([name, spec]) =>
    `    ${name || "''"}) flags=${quoted(optionsOf(spec).map(({ flag }) => flag).join(" "))} words=${
      quoted((name ? spec.words ?? [] : names).join(" "))
    }${takesFile(spec) ? " files=1" : ""} ;;`
  );
  return `_inbox() {
  local word=\${COMP_WORDS[COMP_CWORD]} command= flags= words= files=
  [[ $COMP_CWORD -gt 1 && \${COMP_WORDS[1]} != -* ]] && command=\${COMP_WORDS[1]}
  case $command in
${cases.join("\n")}
  esac
  [[ $word == -* ]] && words=$flags files=
  case \${COMP_WORDS[COMP_CWORD-1]} in
    ${flags((value) => value === "FILE")}) words= files=1 ;;
    ${flags((value) => value && value !== "FILE")}) words= files= ;;
  esac
  COMPREPLY=($(compgen -W "$words" -- "$word"))
  [[ -z $files ]] || compopt -o default
}
complete -F _inbox inbox`;
}

function zsh(commands: Commands): string {
  const described = commands.filter(([name]) => name).map(([name, { summary }]) =>
    quoted(`${name}:${summary}`)
  );
  function argumentsOf(spec: CommandSpec): string {
    const flags = optionsOf(spec).map(({ flag, value, help }) =>
      `*${flag}[${help.replace(/[[\]]/g, "\\$&")}]${
        value ? `:${value}:${value === "FILE" ? "_files" : " "}` : ""
      }`
    );
    const rest = takesFile(spec)
      ? "_files"
      : spec.words
      ? `(${spec.words.join(" ")})`
      : spec.positionals && "( )";
    return `_arguments ${[...flags, ...rest ? [`*:argument:${rest}`] : []].map(quoted).join(" ")}`;
  }
  return `#compdef inbox
_inbox() {
  local command= commands=(${described.join(" ")})
  if [[ $words[2] != -* ]]; then
    (( CURRENT == 2 )) && { _describe command commands; return }
    command=$words[2]
    shift words
    (( CURRENT-- ))
  fi
  case $command in
${commands.map(([name, spec]) => `    ${name || "''"}) ${argumentsOf(spec)} ;;`).join("\n")}
  esac
}
if [[ $funcstack[1] == _inbox ]]; then _inbox "$@"; else compdef _inbox inbox; fi`;
}

function fish(commands: Commands): string {
  return [
    "complete -c inbox -f",
    ...commands.flatMap(([name, spec]) => {
      const complete = `complete -c inbox -n ${
        quoted(name ? `test (commandline -opc)[2]"" = ${name}` : "__fish_use_subcommand")
      }`;
      return [
        name && `complete -c inbox -n __fish_use_subcommand -a ${name} -d ${quoted(spec.summary ?? "")}`,
        takesFile(spec) && `${complete} -F`,
        spec.words && `${complete} -a ${quoted(spec.words.join(" "))}`,
        ...optionsOf(spec).map(({ flag, value, help }) =>
          `${complete} -l ${flag.slice(2)}${value ? value === "FILE" ? " -rF" : " -x" : ""} -d ${
            quoted(help)
          }`
        ),
      ].filter(Boolean);
    }),
  ].join("\n");
}

const WRITERS = new Map(Object.entries({ bash, zsh, fish }));

export function run(
  { positionals: [shell = ""] }: Args,
  table: Record<string, CommandSpec>,
): void {
  const write = WRITERS.get(shell.toLowerCase());
  if (!write) throw new UsageError(`There are no completions for "${shell}".`);
  console.log(write(Object.entries(table).filter(([, { summary }]) => summary)));
}
