/** The set-up of a host that is connected by one MCP server's entry in a JSON file. */
import { dirname } from "node:path";
import type { PromptsMode } from "../agent/host_profile.ts";
import { fieldsOf } from "../core/input.ts";
import { JsonFile, type JsonPath } from "./json_file.ts";
import { isSameLaunch, launchIn, launchOf, nameTaken, withOwnVariables } from "./launch.ts";
import type { Setup } from "./setup.ts";

/**
 * A variable in the entry that lists what else `connect` added, for `disconnect` to remove. JSON has no comments for
 * that.
 */
const MADE = "INBOX_CONNECT_MADE";
/**
 * In that list, this word means the file itself. An object or array is named by its path from "/", and an item by its
 * value.
 */
const FILE = "file";

export interface JsonEntry {
  path(): string;
  /** The key that holds the servers. */
  servers: string;
  /** What the host needs in the entry, besides the command. */
  fields?: Record<string, unknown>;
  /** A list elsewhere in the file that has to hold these items. */
  list?: { at: JsonPath; items: string[] };
  /** The entry notes whether prompts may be answered, for when the host is connected another way. */
  keepsMode?: boolean;
  caveat?(): string;
}

function nameOf(path: JsonPath): string {
  return `/${path.join("/")}`;
}

export function jsonEntrySetup({ path, servers, fields = {}, list, keepsMode, caveat }: JsonEntry): Setup {
  const at = [servers, "inbox"];

  function entryFor(
    prompts: PromptsMode,
    file?: JsonFile,
  ): Record<string, unknown> & { env: Record<string, string> } {
    const current = launchIn(file?.get(at));
    const { command: [command, ...args], env } = withOwnVariables(
      launchOf("mcp", { prompts: keepsMode ? prompts : undefined, current }),
      current,
    );
    return { ...fields, ...fieldsOf(file?.get(at)), command, args, env };
  }

  /** Adds the missing items to the list, and returns the names of all that it added. */
  function addItems(file: JsonFile): string[] {
    if (!list) return [];
    const held = file.get(list.at);
    const items = list.items.filter((item) => ![held].flat().includes(item));
    if (held === undefined) return [...[...file.set(list.at, items), list.at].map(nameOf), ...items];
    for (const item of items.toReversed()) file.addToList(list.at, item);
    return items;
  }

  return {
    folder: () => dirname(path()),
    launch: () => launchIn(new JsonFile(path()).get(at)),
    connected(prompts) {
      const file = new JsonFile(path());
      const [before, found, entry] = [file.text, file.get(at), entryFor(prompts, file)];
      const current = launchIn(found);
      if (found !== undefined && !current) throw nameTaken(file.path);
      const isRight = current && isSameLaunch(current, launchIn(entry)!) &&
        Object.keys(fields).every((name) => name in fieldsOf(found));
      const made = [...isRight ? [] : file.set(at, entry).map(nameOf), ...addItems(file)];
      if (made.length) {
        entry.env[MADE] = [entry.env[MADE] ?? [], before === undefined ? FILE : [], made].flat().join(" ");
        file.set(at, entry);
      }
      return Promise.resolve(new Map([[file.path, file.text!]]));
    },
    disconnected() {
      const file = new JsonFile(path());
      // A file that never had the entry need not even be readable as JSON.
      const current = file.text?.includes('"inbox"') && launchIn(file.get(at));
      if (!current) return new Map();
      const made = current.env[MADE]?.split(" ") ?? [];
      if (list) { for (const item of made) file.removeFromList(list.at, item); }
      file.remove(at);
      const innermostFirst = made.filter((name) => name.startsWith("/")).sort((a, b) => b.length - a.length);
      for (const each of innermostFirst.map((name) => name.split("/").filter(Boolean))) {
        if (file.isEmpty(each)) file.remove(each);
      }
      return new Map([[file.path, made.includes(FILE) && !file.text?.trim() ? null : file.text!]]);
    },
    byHand(prompts) {
      const file = new JsonFile(path());
      file.text = undefined;
      file.set(at, entryFor(prompts));
      addItems(file);
      return file.text!;
    },
    obstacle() {
      const { disabled, enabled } = fieldsOf(new JsonFile(path()).get(at));
      return disabled === true || enabled === false ? `its entry in ${path()} is switched off` : undefined;
    },
    caveat,
  };
}
