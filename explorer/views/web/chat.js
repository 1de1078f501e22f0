// The chat editor. The conversation is one JSON text, which cards and a text box both edit. Python does the rest.
import { Cards } from "./chat-cards.js";
import { Exchange } from "./exchange.js";
import { mount as linkOnHover } from "./hover.js";
import { wireInspection } from "./inspect.js";
import { linkWith, wireMenus } from "./menus.js";
import { setHtml } from "./panel.js";
import { copy, saveFile } from "./taking.js";
import { BOX, TextBox, codePoints } from "./text-box.js";

const MARKUP = `
  <div class="editor">
    <div class="toolbar">
      <div class="group" role="group" aria-label="Edit">
        <button data-editor="cards">Messages</button><button data-editor="json">JSON</button>
        <button data-editor="template">Template</button>
      </div>
    </div>
    <p class="replaced" role="status" hidden>
      What was here is put aside.
      <button class="link">Undo: bring it back</button><button class="link dismiss">Dismiss</button>
    </p>
    <p class="quiet no-cards" hidden>Cards need valid JSON with "messages", at most 300, each with a "role".</p>
    <div class="cards"></div>
    <textarea class="json" data-testid="chat-json" aria-label="The conversation, as JSON" ${BOX}></textarea>
    <textarea class="jinja" data-testid="chat-template" aria-label="The chat template" wrap="off" ${BOX}></textarea>
    <datalist id="switch-values"><option value="true"><option value="false"></datalist>
  </div>
  <div class="outcome">
    <div class="toolbar">
      <label class="switch"><input type="checkbox" role="switch" name="mask">Loss mask</label>
      <label class="switch"><input type="checkbox" role="switch" name="ids">Ids</label>
      <span class="grow quiet flash" role="status"></span>
      <details class="menu saving"><summary class="button">Open and save</summary><div>
        <button data-action="open">Open a conversation or a template</button>
        <button data-action="text">Copy the text</button>
        <button data-action="ids">Copy ids</button>
        <button data-action="link">Copy a link to this chat</button>
        <button data-action="template">Download the template</button>
        <button data-action="conversation">Download the conversation</button>
        <button data-action="csv">Download the tokens as CSV</button>
        <button data-action="json">Download the tokens as JSON</button>
      </div></details>
      <input type="file" hidden data-testid="text-file">
    </div>
    <p class="problem trouble" role="alert" hidden></p>
    <div class="legend"></div>
    <div class="panels"></div>
    <div class="detail" aria-live="polite"></div>
  </div>`;

export class ChatEditor extends Exchange {
  // `template` is the template's draft, or nothing where it cannot be edited.
  constructor(root, host, data, draft, template) {
    super(root, host, MARKUP);
    Object.assign(this, { data, draft, template, places: [] });
    this.cards = new Cards(this.find(".cards"), (text, losesWork) => this.cardsEdited(text, losesWork));
    this.jsonBox = new TextBox(this.find(".json"), draft, () => this.edited());
    this.templateBox = template && new TextBox(this.find(".jinja"), template, () => this.edited());
    this.find(".replaced button").onclick = () => (this.putAside().bringBack(), this.showDrafts());
    this.find(".replaced .dismiss").onclick = () => ((this.putAside().replaced = []), this.reflect());
    this.wireControls();
    linkOnHover(root);
    this.closeCard = wireInspection(root, this);
    this.configure(data);
    this.showDrafts();
  }

  wireControls() {
    const { root, draft, template } = this;
    root.addEventListener("click", ({ target }) => {
      if (target.dataset.editor) this.showEditor(target.dataset.editor);
      // Safari allows copying only during the click itself, so what can be copied is fetched as the menu opens.
      if (target.matches(".saving > summary")) {
        const ready = (this.ids = {});
        for (const form of ["text", "ids"]) exported(form).then((content) => (ready[form] = content), () => {});
      }
    });
    for (const name of ["mask", "ids"]) {
      const box = Object.assign(this.find(`[name=${name}]`), { checked: Boolean(draft.options[name]) });
      box.onchange = () => ((draft.options[name] = box.checked), name === "ids" && this.refresh());
    }
    const exported = async (form) => (await this.ask({ ask: form })).content;
    const copied = async (form, note) => (await copy(this.ids?.[form] ?? (await exported(form))), note);
    const actions = {
      text: () => copied("text", "Text copied."),
      ids: () => copied("ids", "Ids copied."),
      link: async () => (await copy(this.link()), this.data.linkNote),
      template: async () => saveFile(new Blob([template.text]), "chat_template.jinja"),
      conversation: async () => saveFile(new Blob([draft.text]), "conversation.json"),
      csv: async () => saveFile(new Blob([await exported("csv")]), "tokens.csv"),
      json: async () => saveFile(new Blob([await exported("json")]), "tokens.json"),
    };
    wireMenus(this, actions, (text, name) => {
      const isTemplate = !/\.jsonl?$/i.test(name) && /\{[{%]/.test(text);
      const opened = isTemplate ? template : draft;
      opened.replace(text, opened.options, !isTemplate || this.isTemplateEdited());
      draft.options.editor = isTemplate ? "template" : "cards";
      this.showDrafts();
    });
  }

  isTemplateEdited() {
    return Boolean(this.template) && this.template.text !== this.data.template.own;
  }

  link() {
    const entries = { conversation: this.draft.text };
    if (this.data.templateName) entries.template_name = this.data.templateName;
    if (this.isTemplateEdited()) entries.chat_template = this.template.text;
    return linkWith(this.data, entries);
  }

  configure(data) {
    this.data = data;
    this.root.className = `tx ${data.look}${data.tokenizers.length > 1 ? " comparing" : ""}`;
    this.showPanels(data.tokenizers.length);
    this.edited();
  }

  // The draft that has something to bring back.
  putAside() {
    return [this.draft, this.template].find((each) => each?.replaced.length);
  }

  showDrafts() {
    this.templateBox?.show(0);
    this.showEditor(this.draft.options.editor ?? "cards");
    this.edited();
  }

  showEditor(wanted) {
    const lacksCards = wanted === "cards" && !this.cards.show(this.draft.text);
    const shown = lacksCards ? "json" : wanted;
    this.draft.options.editor = wanted;
    if (shown === "json") this.jsonBox.show(0);
    this.find(".no-cards").hidden = !lacksCards;
    for (const [editor, part] of Object.entries({ cards: ".cards", json: ".json", template: ".jinja" })) {
      this.find(part).hidden = editor !== shown;
      this.find(`[data-editor=${editor}]`).ariaPressed = editor === shown;
    }
    if (shown === "template") this.showErrorLine();
  }

  showErrorLine() {
    const box = this.find(".jinja");
    box.style.setProperty("--error-line", this.errorLine ?? -9);
    const top = (this.errorLine - 3) * parseFloat(getComputedStyle(box).lineHeight);
    if (this.errorLine && !box.matches(":focus")) box.scrollTop = top;
  }

  cardsEdited(text, losesWork) {
    const { draft } = this;
    if (losesWork) draft.replace(text, draft.options, true);
    // A field has the browser's own undo, and the text box's steps no longer fit.
    Object.assign(draft, { text, isTyped: true, done: [], undone: [] });
    this.edited();
  }

  edited() {
    if (this.template) this.template.options.followsModel = !this.isTemplateEdited();
    this.places = [];
    this.unannounced = true;
    this.reflect();
    this.closeCard();
    this.refresh();
  }

  reflect() {
    this.find(".replaced").hidden = !this.putAside();
  }

  scrolled(panel) {
    const { runsOut, ...place } = panel.top();
    this.places[this.panels.indexOf(panel)] = place;
    if (runsOut) this.refresh();
  }

  async update() {
    const { data, draft, template } = this;
    const isTooLong = draft.text.length > data.mostChars && codePoints(draft.text) > data.mostChars;
    const reply = await this.send({
      ask: "update",
      tokenizers: data.tokenizers,
      conversation: isTooLong ? null : draft.text.toWellFormed(),
      // Enough of one that is over its limit for the server to say so.
      template: template?.text.slice(0, 2 * data.mostTemplateChars + 2).toWellFormed(),
      templateRevision: template?.revision,
      options: { chips: draft.options.ids ? "ids" : "" },
      positions: this.panels.map((_, index) => this.places[index]?.position ?? null),
      ...this.viewport,
    });
    if (reply.panels.length !== this.panels.length) return;
    for (const panel of this.panels) panel.reportScroll();
    this.panels.forEach((panel, index) => {
      const content = reply.panels[index];
      panel.paint(content, content);
      panel.show(this.places[index]?.position ?? content.position, this.places[index]?.offset);
    });
    setHtml(this.find(".legend"), reply.legend);
    if (reply.variables) this.cards.offerVariables(reply.variables);
    this.errorLine = reply.errorLine;
    this.showErrorLine();
  }

  send(message) {
    return super.send({ ...message, view: "chat" });
  }

  async paused() {
    this.viewport = this.panels[0].viewport();
    if (this.unannounced) this.host.rerun();
    this.unannounced = false;
    const { turn } = this;
    const reply = await this.ask({ ask: "caveats" }).catch(() => null);
    for (const [index, html] of turn === this.turn ? (reply?.caveats ?? []).entries() : []) {
      setHtml(this.panels[index].caveats, html);
      this.panels[index].caveats.classList.remove("stale");
    }
  }
}
