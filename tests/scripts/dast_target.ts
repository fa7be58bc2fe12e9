/** A seeded Inbox behind the scanner's guard, until it is ended. Usage: dast_target.ts PORT VISITS_FILE */
import { guard } from "../../scripts/dast/guard.ts";
import { seedDemo } from "../support/demo.ts";
import { httpServer } from "../support/net.ts";
import { Sandbox } from "../support/sandbox.ts";

const [port, log] = Deno.args;
{
  await using box = new Sandbox();
  await seedDemo(box);
  const threads = (await box.rows()).map(({ thread_id }) => `threads/${thread_id}`);
  const handler = guard({
    inbox: box.registry.url,
    key: box.key,
    paths: ["health", "projects", "settings", "threads", ...threads].map((path) => `/api/inbox/${path}`),
    visited: (visit) => Deno.writeTextFileSync(log, `${JSON.stringify(visit)}\n`, { append: true }),
  });
  const ended = new Promise((resolve) => Deno.addSignalListener("SIGTERM", resolve));
  console.log(httpServer(box, handler, Number(port)).url);
  await ended;
}
Deno.exit();
