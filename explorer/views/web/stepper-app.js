// The stepper as a Streamlit component. It stays with its word through a page switch or a change of tokenizer.
import { takePageKeys } from "./page-keys.js";
import { bringIntoView } from "./stepper-tools.js";
import { Stepper } from "./stepper.js";
import { tab } from "./tab.js";

function load(stepper, data) {
  const left = !data.opensOnRequest && tab.stepper?.textKey === data.textKey ? tab.stepper : null;
  stepper.onPaint = null;
  stepper.load(left ? { ...data, opening: sceneAt(data, left.position) } : data);
  if (left?.signature === data.signature && data.scenes.length) stepper.transport.stopAt(left.step);
  // Until another word is chosen the position stays, so that going through tokenizers does not make it drift.
  const opened = stepper.scene;
  stepper.onPaint = (step) => {
    const [start, end] = data.spans[stepper.scene] ?? [];
    const position = left && stepper.scene === opened ? left.position : end === undefined ? null : (start + end) >> 1;
    tab.stepper = { textKey: data.textKey, signature: data.signature, position, step };
  };
  if (data.scenes.length) stepper.onPaint(stepper.transport.step);
}

// A position of null is the whole text, whose scene comes last.
function sceneAt({ spans, scenes }, position) {
  if (position === null) return scenes.length - 1;
  const index = spans.findIndex(([, end]) => end > position);
  return index < 0 ? spans.length - 1 : index;
}

export default function render({ parentElement, data }) {
  const stepper = (parentElement.stepper ??= new Stepper(parentElement.appendChild(document.createElement("div"))));
  const isResized = stepper.root.className !== `tx ${data.look}`;
  stepper.root.className = `tx ${data.look}`;
  if (stepper.data?.signature !== data.signature) load(stepper, data);
  if (isResized) bringIntoView(stepper.find(".words [aria-pressed=true]"), ".words");
  stepper.releaseKeys?.();
  return (stepper.releaseKeys = takePageKeys(stepper.transport));
}
