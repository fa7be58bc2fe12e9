import { read } from "./files.ts";
import { ROOT } from "./sandbox.ts";
import { join } from "node:path";

/** The arguments of the README's example. */
export function readmeExample() {
  const [, prompt, choices] = /^inbox ask "(.*)" ([\w ]+)/m.exec(read(join(ROOT, "README.md")));
  return ["ask", prompt, ...choices.split(" ")];
}
