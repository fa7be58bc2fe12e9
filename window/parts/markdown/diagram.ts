/** Draws a Mermaid block as an image. In an image no script runs and nothing is fetched, whatever the diagram says. */
import { oneLine } from "../../../core/text.ts";
import { TimedWorker } from "../../basics/timed_worker.ts";
import { svgAddress } from "../files/files.ts";

const mermaid = new TimedWorker<{ source: string; isDark: boolean }, { svg?: string; problem?: string }>(
  "diagram_worker.js",
  10_000,
);

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

/** The block shows its source until the diagram is there, and if it never is. */
export async function drawDiagram(block: Element, source: string): Promise<void> {
  const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const { svg, problem = "It took too long, or the Inbox is not answering." } =
    await mermaid.ask({ source, isDark }, () => block.isConnected) ?? {};
  if (!svg) {
    const textContent = `This diagram could not be drawn. ${oneLine(problem, 200)}`;
    return block.before(element("p", { className: "warning", textContent }));
  }
  const picture = element("div", { className: `diagram ${isDark ? "dark" : ""}`, tabIndex: 0 });
  const image = element("img", { alt: "Diagram", src: svgAddress(svg) });
  // The SVG would fill any width, and its own is that at which its text has the size of the page's.
  image.width = Number(/viewBox="\S+ \S+ (\S+)/.exec(svg)?.[1] ?? 0);
  picture.append(image);
  const fold = element("details", {});
  block.before(picture, fold);
  fold.append(element("summary", { textContent: "Source" }), block);
}
