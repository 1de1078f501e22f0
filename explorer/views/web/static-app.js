// A finished view as a Streamlit component.
import { mount } from "./hover.js";

export default function render({ parentElement, data }) {
  const root = Object.assign(document.createElement("div"), { className: `tx ${data.look}`, innerHTML: data.html });
  parentElement.querySelector(".tx")?.remove();
  parentElement.append(root);
  mount(root);
}
