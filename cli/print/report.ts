/** What a bug report needs. It has no secret, no message's text, and neither the home folder's name nor a machine's. */
import type { HostState } from "../../hosts/host_states.ts";
import { pathIn } from "../../store/data_dir.ts";
import { readText } from "../../system/files.ts";
import { homeDir } from "../../system/folders.ts";
import { VERSION } from "../../core/version.ts";
import { FORM } from "../../system/program.ts";
import { hostLines } from "../host_changes.ts";

const LOG_LINES = 30;

export function reportText(dir: string, summary: string[], hosts: HostState[]): string {
  return [
    `Inbox ${VERSION}, as ${FORM}, on Deno ${Deno.version.deno}, ${Deno.build.target}`,
    ...summary,
    `Data folder: ${dir}`,
    "Agents:",
    ...hostLines(
      hosts.map((each) => ({ ...each, message: [each.version, each.message].filter(Boolean).join(": ") })),
    ),
    "The end of inbox.log:",
    ...readText(pathIn(dir, "log"))?.trimEnd().split("\n").slice(-LOG_LINES) ?? [],
  ].join("\n").replaceAll(homeDir(), "~");
}
