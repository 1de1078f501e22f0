// A finished view as a Streamlit component. A button asks the page for something by data-action and data-value.
import { mount } from "./hover.js";
import { copy } from "./taking.js";
import { showTips } from "./tips.js";

export default function render({ parentElement, data, setTriggerValue }) {
  const old = parentElement.querySelector(".tx");
  if (old?.painted === data.html + data.look) return;
  const root = Object.assign(document.createElement("div"), { className: `tx ${data.look}`, innerHTML: data.html });
  root.painted = data.html + data.look;
  root.addEventListener("click", (event) => {
    const asked = event.target.closest("[data-action]");
    if (asked) setTriggerValue("action", { ...asked.dataset, withShift: event.shiftKey });
    const copier = event.target.closest("[data-copy]");
    const say = (outcome) => (copier.textContent = outcome);
    if (copier) copy(JSON.parse(copier.dataset.copy)).then(() => say("Copied"), (error) => say(error.message));
  });

  // A repaint keeps the reader's place: the focus, and how far an unchanged list was scrolled.
  const focused = old?.getRootNode().activeElement?.dataset.place;
  const list = old?.querySelector("[data-list]");
  const scrolled = list?.scrollTop;
  old?.remove();
  parentElement.append(root);
  mount(root);
  showTips(root);
  if (list) root.querySelector(`[data-list="${list.dataset.list}"]`)?.scrollTo(0, scrolled);
  if (focused) root.querySelector(`[data-place="${focused}"]`)?.focus({ preventScroll: true });
}
