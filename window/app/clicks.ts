/** A double click on a button or a row is one press. Its second half would land on whatever the first put there. */

let firstWasPress = false;

export function onMouse(event: MouseEvent): void {
  if (event.detail > 1 && firstWasPress) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.type === "mousedown") {
    firstWasPress = event.target instanceof Element && event.target.closest("button, .row") !== null;
  }
}
