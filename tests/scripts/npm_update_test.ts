/** Inbox is installed from a file, but npm updates by name, from the registry. */
import assert from "node:assert/strict";
import { join } from "node:path";
import validateName from "validate-npm-package-name";
import { read, write } from "../support/files.ts";
import { httpServer } from "../support/net.ts";
import { POSIX, ROOT, scenario } from "../support/sandbox.ts";

scenario(
  "npm update -g leaves Inbox alone, though a stranger has every name that can be published",
  async (box) => {
    const npm = (args, cwd = box.root) => box.exec(["npm", ...args], { cwd }).finish();
    const pack = async (folder) =>
      join(box.root, (await npm(["pack", "-s", "--pack-destination", box.root], folder)).stdout.trim());
    function packageOf(name, version) {
      const folder = Deno.makeTempDirSync({ dir: box.root });
      write(join(folder, "package.json"), JSON.stringify({ name, version }));
      return pack(folder);
    }
    const { url } = httpServer(box, async (request) => {
      const { pathname, search } = new URL(request.url);
      const [name, version] = [decodeURIComponent(pathname.slice(1)), "99.0.0"];
      if (!validateName(name).validForNewPackages) return Response.json({}, { status: 404 });
      if (search) return new Response(Deno.readFileSync(await packageOf(name, version)));
      const versions = { [version]: { name, version, dist: { tarball: `${request.url}?tarball` } } };
      return Response.json({ name, "dist-tags": { latest: version }, versions });
    });
    const prefix = join(box.root, "prefix");
    Object.assign(box.env, {
      NPM_CONFIG_REGISTRY: url,
      NPM_CONFIG_PREFIX: prefix,
      NPM_CONFIG_UPDATE_NOTIFIER: "false",
      NPM_CONFIG_AUDIT: "false",
    });
    const installed = (name) => JSON.parse(read(join(prefix, "lib", "node_modules", name, "package.json")));
    const own = JSON.parse(read(join(ROOT, "package.json")));
    const { code, stderr } = await npm([
      "install",
      "-g",
      await pack(ROOT),
      await packageOf("other", "1.0.0"),
    ]);
    assert.equal(code, 0, stderr);

    await npm(["update", "-g"]);
    assert.deepEqual(installed(own.name), own);
    await npm(["update", "-g", "other"]);
    assert.deepEqual([installed("other").version, installed(own.name)], ["99.0.0", own]);
  },
  { ignore: !POSIX },
);
