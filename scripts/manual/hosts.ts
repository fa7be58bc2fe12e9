/** The manual's tables of hosts, from their descriptors. */
import type { Control, PromptKind } from "../../core/sessions/report.ts";
import { HOSTS } from "../../hosts/hosts.ts";

export function hostsTable(): string[][] {
  const woken = HOSTS.filter(({ abilities }) => abilities.resume);
  const prompt = (label: string, kind: PromptKind): string[] => [
    label,
    ...woken.map(({ abilities }) =>
      ({ answer: "yes", show: "only shown", none: "" })[abilities.prompts[kind] ?? "none"]
    ),
  ];
  const control = (label: string, name: Control): string[] => [
    label,
    ...woken.map(({ abilities }) => abilities.controls.includes(name) ? "yes" : "no"),
  ];
  return [
    ["", ...woken.map(({ title, abilities: { condition } }) => condition ? `${title}, ${condition}` : title)],
    prompt("Answer a question", "question"),
    prompt("Answer a permission", "permission"),
    prompt("Answer a plan", "plan"),
    control("Allow for this session", "allow_session"),
    control("Watch its steps", "steps"),
    control("Stop", "interrupt"),
    control("Run its commands", "commands"),
    ["Start, and resume by", ...woken.map(({ abilities }) => `\`${abilities.resume!.join(" ")} ID\``)],
  ];
}

export function versionsTable(): string[][] {
  return [
    ["Host", "Name", "Tested with", "Needs at least"],
    ...HOSTS.map((
      { title, id, version },
    ) => [title, `\`${id}\``, version?.tested ?? "Not run", version?.least ?? ""]),
  ];
}

export function resultsTable(): string[][] {
  return [
    ["Host", "Bytes in a result", "Lines in a result", "Seconds for a call"],
    ...HOSTS.flatMap(({ title, limits }) =>
      limits
        ? [[
          title,
          ...[limits.result.bytes, limits.result.lines, limits.callSeconds].map((each) =>
            each?.toLocaleString("en") ?? ""
          ),
        ]]
        : []
    ),
  ];
}
