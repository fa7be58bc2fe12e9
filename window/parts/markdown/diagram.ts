/** Draws a Mermaid block as an image. In an image no script runs and nothing is fetched, whatever the diagram says. */
import { oneLine } from "../../../core/text.ts";
import { dialog } from "../../basics/overlays.ts";
import { TimedWorker } from "../../basics/timed_worker.ts";
import { svgAddress } from "../files/files.ts";
import { drawnWidthOf, showIn } from "../files/pictures.ts";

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
  const picture = { name: "Diagram", src: svgAddress(svg), drawnWidth: drawnWidthOf(svg) };
  const onclick = (event: Event): void => {
    // Looking closer at a choice is not picking it.
    event.preventDefault();
    dialog.value = picture;
  };
  const image = element("img", { alt: picture.name, onclick });
  showIn(image, picture);
  const frame = element("div", { className: `diagram ${isDark ? "dark" : ""}`, tabIndex: 0 });
  frame.append(image);
  // The label comes from the style sheet, so that no selection holds it.
  const enlarge = element("button", {
    type: "button",
    className: "button quiet enlarge",
    ariaLabel: "Enlarge",
    onclick,
  });
  const fold = element("details", {});
  block.before(frame, enlarge, fold);
  fold.append(element("summary", { textContent: "Source" }), block);
}
