/** The public interface as a list of names, read from the program itself. */
import { COMMANDS } from "../../cli/command_table.ts";
import { ROUTES } from "./routes.ts";

export async function publicNames(agent) {
  const { tools } = await agent.client.listTools();
  return [
    ...ROUTES,
    ...Object.entries(COMMANDS).flatMap(([name, { options = {} }]) =>
      ["", ...Object.keys(options)].map((option) => ["inbox", name, option].filter(Boolean).join(" "))
    ),
    ...tools.flatMap(({ name, inputSchema: { properties, required = [] } }) => [
      `${name} requires ${required.join(", ") || "nothing"}`,
      ...Object.entries(properties).map(([key, { type }]) => `${name} ${key}: ${type}`),
    ]),
  ];
}

/** The path of every field in a value. */
export function fieldPaths(value, path) {
  if (Array.isArray(value)) return [...new Set(value.flatMap((each) => fieldPaths(each, `${path}[]`)))];
  if (typeof value !== "object" || value === null) return [path];
  return Object.entries(value).flatMap(([key, each]) => fieldPaths(each, `${path}.${key}`));
}
