// The live view as an anywidget, talking to the notebook's kernel.
import { Draft } from "./draft.js";
import { Live } from "./live.js";

function render({ model, el }) {
  const sender = Math.random().toString(36);
  const root = el.appendChild(document.createElement("div"));
  root.textContent = "Waiting for the kernel. Run this cell again if it was restarted.";
  let live;
  let resolveReply;

  const send = (message) => {
    model.send({ ...message, sender });
    return new Promise((resolve) => (resolveReply = resolve));
  };
  const receive = (message) => {
    if (message.to === sender) resolveReply(message.reply);
    else if ("text" in message) live?.replaceText(message.text);
  };
  model.on("msg:custom", receive);
  // Keeps the notebook's own shortcuts from taking the arrow keys.
  el.dataset.lmSuppressShortcuts = "true";
  send({ ask: "text" }).then(({ text }) => {
    const setup = model.get("_setup");
    live = new Live(root, { send }, setup, new Draft({ text, options: setup.defaultOptions }));
  });
  return () => model.off("msg:custom", receive);
}

export default { render };
