import { oneLine } from "../../core/text.ts";

/** The first of each list that a User-Agent holds is the true one, since every browser also names those that it imitates. */
const BROWSERS = { Edg: "Edge", Firefox: "Firefox", Chrome: "Chrome", Safari: "Safari" };
const SYSTEMS = ["iPhone", "iPad", "Android", "Macintosh", "Windows", "Linux"];

/** What the person knows a key's holder by, such as "Firefox on Linux", "iPhone" or "curl". */
export function holderName(userAgent = ""): string {
  const browser = Object.entries(BROWSERS).find(([mark]) => userAgent.includes(mark))?.[1];
  const system = SYSTEMS.find((each) => userAgent.includes(each));
  return [browser, system].filter(Boolean).join(" on ") || oneLine(userAgent.split("/")[0]!, 60) || "Unknown";
}
