import { renderUnicodeCompact } from "uqr";
import { asPerson } from "../../client/person.ts";
import { baseUrl } from "../../store/registry.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, print, say } from "../command.ts";
import { chosenPort } from "../port.ts";

/** It has colours of its own, whatever the terminal's theme, since a camera may not read a code that is inverted. */
function qrCode(link: string): string {
  const code = renderUnicodeCompact(link, { border: 2 });
  return Deno.stderr.isTerminal() && !Deno.noColor ? code.replace(/^.+$/gm, "\x1b[97;40m$&\x1b[0m") : code;
}

export async function run(args: Args): Promise<void> {
  const body = { url: args.positionals[0]!, port: chosenPort(args) };
  const { port, link, expires_at } = await asPerson(dataDir())("POST /devices/pair", { body });
  say(`Point the proxy for ${new URL(link).origin} at ${baseUrl(port)}. With Tailscale:`);
  say(`  tailscale serve --bg ${port}`);
  say(
    `Then scan this on the device, or open the link. It works once, until ${
      new Date(expires_at).toLocaleTimeString()
    }.`,
  );
  console.error(qrCode(link));
  print(link);
}
