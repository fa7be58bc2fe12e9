/** A scan of error pages is clean too, so this fails unless the real ones were reached. Usage: evidence.ts REPORT VISITS */
import type { ProxiedRequest } from "./guard.ts";

interface Report {
  site?: { alerts?: { instances?: { uri: string }[] }[] }[];
}

const PAGES: Record<string, RegExp> = {
  "the window": /^\/$/,
  "its script": /^\/assets\/main\.js$/,
  "the list": /^\/api\/inbox\/threads$/,
  "a thread": /^\/api\/inbox\/threads\/msg_\w+$/,
};

const [report = "", log = ""] = await Promise.all(Deno.args.map((path) => Deno.readTextFile(path)));
const visits: ProxiedRequest[] = log.split("\n").filter(Boolean).map((line) => JSON.parse(line));
const served = visits.filter(({ status }) => status === 200).map(({ path }) => path);
const missing = Object.entries(PAGES).filter(([, page]) => !served.some((path) => page.test(path))).map((
  [name],
) => name);

// ZAP lists only a few addresses for each note, so the guard's log says which were reached, and the report that ZAP read them.
const { site = [] }: Report = JSON.parse(report);
const noted = site.flatMap(({ alerts = [] }) => alerts).flatMap(({ instances = [] }) => instances);
if (!noted.some(({ uri }) => served.includes(new URL(uri).pathname))) {
  missing.push("any served page in the report");
}

if (missing.length) {
  console.error(`The scan did not reach: ${missing.join(", ")}`);
  Deno.exit(1);
}
console.log(`The scan reached ${new Set(served).size} real pages.`);
