// The chat editor as a Streamlit component.
import { ChatEditor } from "./chat.js";
import { openHost } from "./connection.js";
import { draftOf } from "./tab.js";

function start(parentElement, data) {
  const root = parentElement.appendChild(document.createElement("div"));
  const template = data.template && draftOf(data.template);
  const editor = new ChatEditor(root, openHost(() => editor), data, draftOf(data.draft), template);
  return editor;
}

export default function render({ parentElement, data, setTriggerValue }) {
  const earlier = parentElement.explorer?.data;
  const editor = (parentElement.explorer ??= start(parentElement, data));
  editor.host.open = (target) => setTriggerValue("open", target);
  editor.host.rerun = () => setTriggerValue("rerun", Date.now());
  if (earlier) {
    const replaced = ["draft", "template"].filter((key) => data[key]?.revision !== earlier[key]?.revision);
    const keys = ["tab", "look", "tokenizers", "digests", "templateName"];
    const changed = keys.some((key) => `${data[key]}` !== `${earlier[key]}`) || data.template?.own !== earlier.template?.own;
    editor.data = data;
    for (const key of replaced) draftOf(data[key]);
    if (changed) editor.configure(data);
    // A template that follows the tools must not take the caret out of the card that is being typed in.
    if (replaced.includes("draft")) editor.showDrafts();
    else if (replaced.length) (editor.templateBox.show(0), editor.edited());
  }
  return () => {
    editor.host.close();
    delete parentElement.explorer;
  };
}
