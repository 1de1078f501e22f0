// The controls above the token view: what to show, and what to copy, save or open.
import { linkWith, wireMenus } from "./menus.js";
import { copy, saveFile } from "./taking.js";

export const TOOLBAR = `
  <div class="toolbar">
    <div class="group only-one" role="group" aria-label="Show under the text">
      <button data-chips="ids">Ids</button><button data-chips="pieces">Pieces</button>
      <button data-chips="bytes">Bytes</button><button data-chips="">Text</button>
    </div>
    <div class="group only-several">
      <button data-step="-1" aria-label="Previous disagreement">←</button>
      <button data-step="1" aria-label="Next disagreement">→</button>
      <span class="status" role="status"></span>
    </div>
    <span class="grow quiet flash" role="status"></span>
    <details class="menu"><summary class="button">Options</summary><div>
      <label><input type="checkbox" name="show_invisible">Show spaces and invisible characters</label>
      <label class="only-one"><input type="checkbox" name="template">Add the post-processor's tokens</label>
      <label><input type="checkbox" name="plain_specials">Treat typed special tokens as plain text</label>
      <label class="only-one"><input type="checkbox" name="model_input">Pad and cut off as the file says</label>
      <label class="only-one"><input type="checkbox" name="paired">Add a second text, with type ids</label>
    </div></details>
    <details class="menu saving"><summary class="button">Open and save</summary><div>
      <button data-action="open">Open a text file</button>
      <button data-action="ids" class="only-one">Copy ids</button>
      <button data-action="link">Copy a link to this text</button>
      <button data-action="csv" class="only-one">Download CSV</button>
      <button data-action="json" class="only-one">Download JSON</button>
    </div></details>
    <input type="file" hidden data-testid="text-file">
  </div>`;

function link(data, { text, options }) {
  const isShown = (name) => options[name] !== data.defaultOptions[name] && (name !== "second" || options.paired);
  return linkWith(data, [["text", text], ...Object.entries(options).filter(([name]) => isShown(name))]);
}

// Returns a function that shows the options as they are.
export function wireToolbar(root, live) {
  const toolbar = root.querySelector(".toolbar");
  const { options } = live.draft;
  const reflect = () => {
    for (const box of toolbar.querySelectorAll("[type=checkbox]")) box.checked = options[box.name];
    for (const button of toolbar.querySelectorAll("[data-chips]")) button.ariaPressed = button.dataset.chips === options.chips;
  };
  const change = (name, value) => {
    options[name] = value;
    live.optionsChanged();
  };
  const exported = async (form) => (await live.ask({ ask: form })).content;
  // Safari allows copying only during the click itself, so the ids are fetched as the menu opens.
  const prepareIds = () => {
    const ids = (live.ids = {});
    exported("ids").then((content) => (ids.content = content), () => {});
  };
  const actions = {
    ids: async () => (await copy(live.ids?.content ?? (await exported("ids"))), "Ids copied."),
    link: async () => (await copy(link(live.data, live.draft)), live.data.linkNote),
    csv: async () => saveFile(new Blob([await exported("csv")]), "tokens.csv"),
    json: async () => saveFile(new Blob([await exported("json")]), "tokens.json"),
  };

  toolbar.addEventListener("click", ({ target }) => {
    if (target.matches(".saving > summary") && live.panels.length === 1) prepareIds();
    if ("chips" in target.dataset) change("chips", target.dataset.chips);
    if (target.dataset.step) live.step(+target.dataset.step);
  });
  toolbar.addEventListener("change", ({ target }) => target.name && change(target.name, target.checked));
  wireMenus(live, actions, (text) => live.replaceText(text));
  toolbar.querySelector("[data-action=link]").hidden = !live.data.linkChars;
  return reflect;
}
