// What the stepper needs from the browser.
import { saveFile } from "./taking.js";

// Scrolls only the box that holds the element, never the page.
export function bringIntoView(element, boxSelector) {
  if (!element) return;
  const box = element.closest(boxSelector);
  const [inner, outer] = [element.getBoundingClientRect(), box.getBoundingClientRect()];
  const room = inner.height / 2; // for what hangs under a piece
  box.scrollTop += Math.min(inner.top - outer.top - 4, Math.max(inner.bottom + room - outer.bottom, 0));
  box.scrollLeft += Math.min(inner.left - outer.left - 4, Math.max(inner.right + room - outer.right, 0));
}

// The drawing as it stands at this step, on white.
export function saveDrawing(drawing, name) {
  const copy = drawing.cloneNode(true);
  for (const element of copy.querySelectorAll(".off, .future, .edge:not(.hot) .on-path")) element.remove();
  copy.setAttribute("style", "background:#fff");
  saveFile(new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }), name);
}
