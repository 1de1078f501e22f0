// What the stepper needs from the browser.
import { saveFile } from "./taking.js";

// Scrolls only the box that holds the element, never the page.
export function bringIntoView(element, boxSelector) {
  if (!element) return;
  const box = element.closest(boxSelector);
  const [inner, outer] = [element.getBoundingClientRect(), box.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom + inner.height / 2 > outer.bottom) box.scrollTop += inner.top - outer.top - 4;
  if (inner.left < outer.left || inner.right > outer.right) box.scrollLeft += inner.right - outer.right + 4;
}

// The drawing as it stands at this step, on white.
export function saveDrawing(drawing, name) {
  const copy = drawing.cloneNode(true);
  for (const element of copy.querySelectorAll(".off, .future, .edge:not(.hot) .on-path")) element.remove();
  copy.setAttribute("style", "background:#fff");
  saveFile(new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }), name);
}
