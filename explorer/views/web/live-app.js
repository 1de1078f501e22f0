// The live view as a Streamlit component.
import { openHost } from "./connection.js";
import { Live } from "./live.js";
import { draftOf, tab } from "./tab.js";

function start(parentElement, data) {
  const root = parentElement.appendChild(document.createElement("div"));
  const live = new Live(root, openHost(() => live), data, draftOf(data.draft));
  takeOverFocus(live.box.input, data.draft.box);
  return live;
}

// A page is drawn afresh when its session is new, as after a restart of the server, perhaps in the middle of a word.
function takeOverFocus(input, box) {
  const { focused } = tab;
  input.dataset.box = box;
  if (focused?.dataset?.box !== box || focused.isConnected) return;
  input.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  input.focus();
}

export default function render({ parentElement, data, setTriggerValue }) {
  const earlier = parentElement.explorer?.data;
  const live = (parentElement.explorer ??= start(parentElement, data));
  live.host.open = (target) => setTriggerValue("open", target);
  live.host.rerun = () => setTriggerValue("rerun", Date.now());
  live.host.paused = () => data.rerunOnPause && live.host.rerun();
  if (earlier) {
    const replaced = data.draft.revision !== earlier.draft.revision;
    const changed = ["tab", "look", "tokenizers", "digests"].some((key) => `${data[key]}` !== `${earlier[key]}`);
    live.data = data;
    if (replaced || data.tab !== earlier.tab) live.known = null;
    if (replaced) {
      draftOf(data.draft);
      live.showDraft();
    }
    if (changed) live.configure(data);
  }
  return () => {
    live.host.close();
    delete parentElement.explorer;
  };
}
