// A finished view as a Streamlit component.
import { mount } from "./hover.js";
import { copy } from "./taking.js";
import { showTips } from "./tips.js";

export default function render({ parentElement, data }) {
  const root = Object.assign(document.createElement("div"), { className: `tx ${data.look}`, innerHTML: data.html });
  parentElement.querySelector(".tx")?.remove();
  parentElement.append(root);
  mount(root);
  showTips(root);
  for (const button of root.querySelectorAll("[data-copy]")) {
    const say = (outcome) => (button.textContent = outcome);
    button.onclick = () => copy(JSON.parse(button.dataset.copy)).then(() => say("Copied"), (error) => say(error.message));
  }
}
