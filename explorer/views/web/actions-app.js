// A finished view whose buttons ask the page for something. Each names it in data-action and data-value.
import { showTips } from "./tips.js";

export default function render({ parentElement, data, setTriggerValue }) {
  const old = parentElement.querySelector(".tx");
  if (old?.painted === data.html + data.look) return;
  const root = Object.assign(document.createElement("div"), { className: `tx ${data.look}`, innerHTML: data.html });
  root.painted = data.html + data.look;
  root.addEventListener("click", (event) => {
    const asked = event.target.closest("[data-action]");
    if (asked) setTriggerValue("action", { ...asked.dataset, withShift: event.shiftKey });
  });

  // A repaint keeps the reader's place: the focus, and how far an unchanged list was scrolled.
  const focused = old?.getRootNode().activeElement?.dataset.place;
  const list = old?.querySelector("[data-list]");
  const scrolled = list?.scrollTop;
  old?.remove();
  parentElement.append(root);
  showTips(root);
  if (list) root.querySelector(`[data-list="${list.dataset.list}"]`)?.scrollTo(0, scrolled);
  if (focused) root.querySelector(`[data-place="${focused}"]`)?.focus({ preventScroll: true });
}
