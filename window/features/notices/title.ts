/** The title and the favicon, which count the waiting threads and the starts that are stuck. */
import { effect } from "@preact/signals";
import { waitsOfStarts } from "../../../core/attention/waits.ts";
import { waitingInAll } from "../../state/lists/projects.ts";
import { pendingStarts } from "../../state/lists/starts.ts";

function favicon(waiting: number): string {
  const glyph = waiting
    ? `<text x="16" y="23" text-anchor="middle" font-family="sans-serif" font-weight="700" font-size="20" fill="#fff">${
      waiting > 9 ? "9+" : waiting
    }</text>`
    : '<path d="M7 17h5l2 3h4l2-3h5v7H7zM7 17l3-9h12l3 9" fill="none" stroke="#fff" stroke-width="2" stroke-linejoin="round"/>';
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="${
      waiting ? "#5348d8" : "#74747f"
    }"/>${glyph}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

export function keepTitle(): void {
  effect(() => {
    const waiting = waitingInAll.value + waitsOfStarts(pendingStarts.value).length;
    document.title = waiting ? `(${waiting}) Inbox` : "Inbox";
    document.querySelector("link[rel=icon]")?.setAttribute("href", favicon(waiting));
  });
}
