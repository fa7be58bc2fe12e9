/** The ways in which a file gets into a reply. */
import { useLayoutEffect } from "preact/hooks";
import { showToast } from "../../basics/overlays.ts";
import type { Uploads } from "../../state/unsent/uploads.ts";

function tell(refusals: string[]): void {
  if (refusals.length) showToast(refusals.join(" "));
}

function take(uploads: Uploads, data: DataTransfer): void {
  const items = [...data.items].filter(({ kind }) => kind === "file");
  const isFolder = (_: File, i: number): boolean => items[i]?.webkitGetAsEntry()?.isDirectory ?? false;
  const folders = [...data.files].filter(isFolder).map(({ name }) => `“${name}”`);
  const refusals = uploads.add([...data.files].filter((file, i) => !isFolder(file, i)));
  if (folders.length) {
    refusals.push(
      `A folder cannot be attached: ${folders.join(", ")}. Attach its files, or an archive of it.`,
    );
  }
  tell(refusals);
}

/** While a thread is open, a file pasted or dropped anywhere goes into its reply. */
export function useDroppedFiles(uploads: Uploads): void {
  useLayoutEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    function onFiles(event: Event, data: DataTransfer | null): void {
      if (!data?.files.length) return;
      event.preventDefault();
      take(uploads, data);
    }
    // An office program puts a picture of the copied text beside it.
    addEventListener(
      "paste",
      (event) => event.clipboardData?.types.includes("text/rtf") || onFiles(event, event.clipboardData),
      { signal },
    );
    addEventListener("drop", (event) => onFiles(event, event.dataTransfer), { signal });
    addEventListener(
      "dragover",
      (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
      { signal },
    );
    return () => stop.abort();
  }, [uploads]);
}

export function chooseFiles(uploads: Uploads): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => tell(uploads.add([...input.files ?? []]));
  input.click();
}
