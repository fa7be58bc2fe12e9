import { join } from "node:path";
import { read, ROOT } from "./sandbox.ts";

/** The arguments of the README's example. */
export function readmeExample() {
  const [, prompt, choices] = /^inbox ask "(.*)" ([\w ]+)/m.exec(read(join(ROOT, "README.md")));
  return ["ask", prompt, ...choices.split(" ")];
}
