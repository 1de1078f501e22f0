// The stepper as a Streamlit component. A rerun that changes nothing leaves the word and the step as they are.
import { Stepper } from "./stepper.js";

export default function render({ parentElement, data }) {
  const stepper = (parentElement.stepper ??= new Stepper(parentElement.appendChild(document.createElement("div"))));
  stepper.root.className = `tx ${data.look}`;
  if (stepper.data?.signature !== data.signature) stepper.load(data);
  if (data.takesPageKeys) document.addEventListener("keydown", stepper.transport.pressed);
  return () => document.removeEventListener("keydown", stepper.transport.pressed);
}
