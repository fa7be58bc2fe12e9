/** A double click on a button is one press. Its second half would land on whatever the first put there. */

let firstWasOnButton = false;

export function onMouse(event: MouseEvent): void {
  if (event.detail > 1 && firstWasOnButton) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.type === "mousedown") {
    firstWasOnButton = event.target instanceof Element && event.target.closest("button") !== null;
  }
}
