/** Bundles the code that runs outside Deno. Run with a group's name, it prints that group as JSON. */
import { basename, join } from "node:path";
import { ifExists, listDir } from "../system/files.ts";
import type { AssetGroup } from "../system/program.ts";

export const ROOT: string = join(import.meta.dirname ?? ".", "..");

/** The bundled files, by name. */
export async function bundle(
  entries: string[],
  options: Partial<Deno.bundle.Options>,
): Promise<Record<string, string>> {
  const { errors, outputFiles } = await Deno.bundle({
    entrypoints: entries.map((entry) => join(ROOT, entry)),
    outputDir: ROOT,
    write: false,
    ...options,
  });
  if (errors.length || !outputFiles) {
    throw new Error(
      errors.map(({ text, location }) => `${location?.file}:${location?.line}: ${text}`).join("\n"),
    );
  }
  return Object.fromEntries(outputFiles.map((file) => [basename(file.path), file.text()]));
}

const FOR_BROWSER = { platform: "browser", minify: true } as const;

/** The window's policy allows no image by its address, so the home screen's icon is written into the files that name it. */
function withIcon(name: string): string {
  const icon = Deno.readFileSync(join(ROOT, "window", "icon.png")).toBase64();
  return Deno.readTextFileSync(join(ROOT, "window", name)).replace(
    '"ICON"',
    `"data:image/png;base64,${icon}"`,
  );
}

export const ASSET_BUILDERS: Record<AssetGroup, () => Promise<Record<string, string>>> = {
  // One at a time, so that each is a single file with no shared chunk.
  async adapters() {
    const adapters: Record<string, string> = {};
    for (const { name } of listDir(join(ROOT, "hosts"))) {
      const entry = join("hosts", name, "adapter.ts");
      if (!ifExists(() => Deno.statSync(join(ROOT, entry)))) continue;
      adapters[name] = Object.values(await bundle([entry], {})).join("");
    }
    return adapters;
  },
  window: async () => ({
    ...await bundle(["window/main.tsx", "window/style.css"], { ...FOR_BROWSER, codeSplitting: true }),
    ...await bundle(["window/parts/code/highlight_worker.ts"], FOR_BROWSER),
    "index.html": withIcon("index.html"),
    "app.webmanifest": withIcon("app.webmanifest"),
  }),
  // Apart from the window, since it is several times as large and seldom needed.
  diagrams: () => bundle(["window/parts/markdown/diagram_worker.ts"], FOR_BROWSER),
};

if (import.meta.main) console.log(JSON.stringify(await ASSET_BUILDERS[Deno.args[0] as AssetGroup]()));
