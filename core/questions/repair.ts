/** Mends what goes wrong with a body on its way out of a model. Each repair is also a warning. */
import { findBlocks, findFences } from "./blocks.ts";

const CODE = /`[^`]*`/g;
/** An escaped line break at a block's marker. Elsewhere it may be meant, as in a path or a line of JSON. */
const ESCAPED_BREAK = /\\n {0,8}:::|:::(?:question[\w-]{0,10}|review)\\[rn]/i;
const ESCAPES: Record<string, string> = { n: "\n", "r\\n": "\n", '"': '"', "\\": "\\" };
const TAG = String.raw`(?:\w{1,10}:)?(?:body|parameter|invoke|function_calls?|tool_call|arg_value|arg_key)`;
/** The end of the body's own tag, where nothing follows but more of the call. */
const LEAK = new RegExp(
  String.raw`<\/${TAG}>(?=\s{0,20}(?:$|<\/?${TAG}[ >]))|(?<=\n|:::)<(?:\w{1,10}:)?parameter name="`,
  "gi",
);

function unescaped(body: string): string {
  const { lines } = findFences(body);
  const mended = lines.map(({ text, fenced }) =>
    !fenced && ESCAPED_BREAK.test(text.replace(CODE, ""))
      ? text.replace(/\\(r\\n|[n"\\])/g, (_, sign: string) => ESCAPES[sign]!)
      : text
  );
  return mended.some((text, i) => text !== lines[i]?.text) ? mended.join("\n") : body;
}

/**
 * Moves leaked tool-call tags to a line after the last block, where they still show but are not read as part of a
 * choice.
 */
function withLeakApart(body: string): string | undefined {
  const at = body.matchAll(LEAK).take(10).find(({ index }) => {
    const line = findFences(body.slice(0, index)).lines.at(-1)!;
    return !line.fenced && !line.text.replace(CODE, "").includes("`") &&
      !/^[ \t]*:::/m.test(body.slice(index));
  })?.index;
  if (at === undefined) return undefined;
  const before = body.slice(0, at).trimEnd();
  return `${before}\n${findBlocks(before).blocks.at(-1)?.isClosed === false ? ":::\n" : "\n"}${
    body.slice(at)
  }`;
}

export function repairBody(given: string): { body: string; warnings: string[] } {
  const body = given.includes("\\n") ? unescaped(given) : given;
  const apart = withLeakApart(body);
  return {
    body: apart ?? body,
    warnings: [
      body !== given &&
      "The body had its line breaks written as \\n, and was read as if they were real. Send real ones.",
      apart &&
      "The body ends in the tags of a tool call. They show as text, and no argument among them was read.",
    ].filter((warning) => typeof warning === "string"),
  };
}
