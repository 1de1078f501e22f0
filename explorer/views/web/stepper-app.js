// The stepper as a Streamlit component. A rerun that changes nothing leaves the word and the step as they are.
import { Stepper } from "./stepper.js";

const USES_ARROWS = "input, textarea, select, [role=radio], [role=slider], [role=tab], [role=radiogroup] *, canvas";

export default function render({ parentElement, data }) {
  const stepper = (parentElement.stepper ??= new Stepper(parentElement.appendChild(document.createElement("div"))));
  stepper.root.className = `tx ${data.look}`;
  if (stepper.data?.signature !== data.signature) stepper.load(data);
  stepper.anyKey ??= (event) => event.composedPath()[0].matches?.(USES_ARROWS) || stepper.pressed(event);
  if (data.takesPageKeys) document.addEventListener("keydown", stepper.anyKey);
  return () => {
    document.removeEventListener("keydown", stepper.anyKey);
    stepper.pause();
  };
}
