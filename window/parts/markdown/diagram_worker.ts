/** Answers a diagram's source with its SVG, or with why it has none. */
import mermaid from "mermaid";

addEventListener("message", async ({ data: { source, isDark } }) => {
  try {
    mermaid.initialize({ theme: isDark ? "dark" : "neutral" });
    postMessage({ svg: (await mermaid.render("diagram", source)).svg });
  } catch (error) {
    postMessage({ problem: error instanceof Error ? error.message : `${error}` });
  }
});
postMessage("ready");
