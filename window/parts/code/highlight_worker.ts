/** Answers code and its language with highlighted HTML, or with null for a language that it does not know. */
import hljs from "highlight.js/lib/common";

addEventListener("message", ({ data: { code, language } }) => {
  postMessage(
    hljs.getLanguage(language) ? hljs.highlight(code, { language, ignoreIllegals: true }).value : null,
  );
});
postMessage("ready");
