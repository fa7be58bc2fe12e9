/** The scan's target, guard and evidence check. ZAP itself runs only in the workflow. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { Child } from "../support/child.ts";
import { write } from "../support/files.ts";
import { rawRequest } from "../support/net.ts";
import { POSIX, ROOT, scenario } from "../support/sandbox.ts";
import { until } from "../support/waiting.ts";

scenario(
  "the guard signs a scanner in for reads only, and the evidence check needs the real pages",
  async (box) => {
    const visits = write(join(box.root, "visits.jsonl"), "");
    const target = new Child([
      Deno.execPath(),
      "run",
      "-A",
      join(ROOT, "tests", "scripts", "dast_target.ts"),
      "0",
      visits,
    ]);
    box.defer(() => (target.kill("SIGTERM"), target.process.status));
    const base = await until(() => target.stdout.trim());
    const get = async (url) => (await fetch(new URL(url, base))).text();
    const evidence = (...uris) => {
      const report = { site: [{ alerts: [{ instances: uris.map((uri) => ({ uri: base + uri })) }] }] };
      const files = [write(join(box.root, "report.json"), JSON.stringify(report)), visits];
      return box.exec([Deno.execPath(), "run", "-R", join(ROOT, "scripts", "dast", "evidence.ts"), ...files])
        .finish();
    };

    const page = await get("/");
    assert.partialDeepStrictEqual(await evidence("/"), { code: 1 });
    const links = [...(page + await get("/sitemap.xml")).matchAll(/src="(.*?)"|<loc>(.*?)</g)];
    const pages = await Promise.all(links.map(([, script, listed]) => get(script ?? listed)));
    assert.ok(pages.some((text) => text.includes("In batches")));
    assert.match((await evidence("/robots.txt")).stderr, /any served page in the report/);
    assert.equal((await evidence("/")).code, 0);

    const { port } = new URL(base);
    const foreign = await rawRequest(Number(port), {
      path: "/api/inbox/settings",
      headers: { host: "scanner.invalid" },
    });
    assert.equal(foreign.status, 200);
    const [{ id }] = JSON.parse(await get("/api/inbox/projects")).projects;
    for (const [method, path] of [["POST", `projects/${id}/delete`], ["GET", "events"]]) {
      assert.equal((await fetch(`${base}/api/inbox/${path}`, { method })).status, 405);
    }
    assert.ok((await get("/api/inbox/projects")).includes(id));
  },
  { ignore: !POSIX },
);
