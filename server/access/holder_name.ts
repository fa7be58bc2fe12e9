import { oneLine } from "../../core/text.ts";

/** A User-Agent also names the browsers and systems that it imitates, so the first match in each list is the true one. */
const BROWSERS = { Edg: "Edge", Firefox: "Firefox", Chrome: "Chrome", Safari: "Safari" };
const SYSTEMS = ["iPhone", "iPad", "Android", "Macintosh", "Windows", "Linux"];

/** What the person knows a key's holder by, such as "Firefox on Linux", "iPhone" or "curl". */
export function holderName(userAgent = ""): string {
  const browser = Object.entries(BROWSERS).find(([mark]) => userAgent.includes(mark))?.[1];
  const system = SYSTEMS.find((each) => userAgent.includes(each));
  return [browser, system].filter(Boolean).join(" on ") || oneLine(userAgent.split("/")[0]!, 60) || "Unknown";
}
