// Live typing. Python works out everything; this sends it edits and paints its replies.
import { Exchange } from "./exchange.js";
import { cellsBetween, mark, mount as linkOnHover } from "./hover.js";
import { wireInspection } from "./inspect.js";
import { setHtml } from "./panel.js";
import { BOX, TextBox, codePoints } from "./text-box.js";
import { TOOLBAR, wireToolbar } from "./toolbar.js";

const POLL_MS = 200;
const MARKUP = `
  <textarea data-testid="text-input" aria-label="Text to tokenize" placeholder="Type or paste any text" ${BOX}></textarea>
  <textarea class="second" aria-label="Second text" placeholder="The second text" ${BOX}></textarea>
  <p class="replaced" role="status" hidden>
    Your earlier text was put aside.
    <button class="link">Undo: bring it back</button><button class="link dismiss">Dismiss</button>
  </p>
  ${TOOLBAR}
  <p class="problem trouble" role="alert" hidden></p>
  <div class="panels"></div>
  <div class="detail" aria-live="polite"></div>
  <div class="round-trip"></div>
  <div class="legend"></div>`;

export class Live extends Exchange {
  // host: { send(message) -> Promise of the reply, and optionally paused(), open(target) }
  constructor(root, host, data, draft) {
    super(root, host, MARKUP);
    Object.assign(this, { data, draft });
    this.box = new TextBox(this.find("textarea"), draft, () => this.edited());
    this.box.show(0);
    this.place = { position: 0 };
    this.find(".second").addEventListener("input", ({ target }) => {
      draft.options.second = target.value.toWellFormed();
      this.optionsChanged();
    });
    this.find(".replaced button").onclick = () => (draft.bringBack(), this.showDraft());
    this.find(".replaced .dismiss").onclick = () => ((draft.replaced = []), this.reflect());
    root.addEventListener("click", ({ target }) => {
      const index = this.panels.findIndex((panel) => panel.caveats.contains(target));
      if ("both" in target.dataset) host.open({ page: "compare", tokenizer: this.data.tokenizers[index] });
    });
    linkOnHover(root);
    this.reflectOptions = wireToolbar(root, this);
    this.reflect();
    this.closeCard = wireInspection(root, this);
    this.configure(data);
  }

  configure(data) {
    const comparing = data.tokenizers.length > 1;
    this.data = data;
    this.root.className = `tx ${data.look}${comparing ? " comparing" : ""}`;
    this.find(".panels").classList.toggle("several-panels", comparing);
    this.showPanels(data.tokenizers.length);
    this.closeCard();
    this.refresh();
  }

  edited() {
    this.place = { position: this.box.caret() };
    this.optionsChanged();
  }

  replaceText(text) {
    this.draft.replace(text, this.draft.options, true);
    this.showDraft();
  }

  showDraft() {
    this.box.show(0);
    this.edited();
  }

  // Brings the controls in line with the draft.
  reflect() {
    const { options, replaced } = this.draft;
    const second = this.find(".second");
    if (second.value.toWellFormed() !== options.second) second.value = options.second;
    second.hidden = !options.paired;
    this.find(".replaced").hidden = !replaced.length;
    this.reflectOptions();
  }

  optionsChanged() {
    this.unannounced = true;
    this.reflect();
    this.closeCard();
    this.refresh();
  }

  step(direction) {
    const from = this.spotlight ? this.spotlight[0] + (direction > 0) : 0;
    this.place = { position: from, step: direction };
    this.refresh();
  }

  scrolled(source) {
    const { runsOut, ...place } = source.top();
    this.place = place;
    if (runsOut) return this.refresh();
    for (const panel of this.panels) if (panel !== source) panel.show(place.position, place.offset);
  }

  async update() {
    const { data, place } = this;
    const { text, options } = this.draft;
    const tooLong = text.length > data.mostChars && codePoints(text) > data.mostChars;
    const reply = await this.send({
      ask: "update",
      edit: tooLong ? null : this.box.editSince(this.known),
      tooLong,
      tokenizers: data.tokenizers,
      // Enough of a second text that is over its limit for the server to say so.
      options: { ...options, second: options.second.slice(0, 2 * data.mostSecondChars + 2).toWellFormed() },
      bare: data.tokenizers.length > 1 || data.look.includes("compact"),
      position: place.position,
      step: place.step,
      ...this.viewport,
    });
    this.known = text;
    this.mayHaveCaveats = reply.mayHaveCaveats;
    if (data.tokenizers.length === this.data.tokenizers.length) this.paint(reply, place);
  }

  paint(reply, place) {
    // A scroll event waits for the next frame, and painting would undo a scroll that has not been heard of yet.
    for (const panel of this.panels) panel.reportScroll();
    this.panels.forEach((panel, index) => panel.paint(reply.panels[index], reply));
    setHtml(this.find(".legend"), reply.legend);
    this.find(".status").textContent = reply.status ?? "";
    this.spotlight = reply.spotlight;
    const spotlit = reply.spotlight ? this.panels.flatMap(({ element }) => cellsBetween(element, ...reply.spotlight)) : [];
    mark(this.root, "spotlit", spotlit);
    if (place.step && place === this.place) this.place = { position: reply.position };
    for (const panel of this.panels) panel.show(this.place.position, this.place.offset);
  }

  // Work that can wait for a pause in the typing.
  async paused() {
    const { view } = this.panels[0];
    this.viewport = this.panels[0].viewport();
    if (this.unannounced) this.host.paused?.();
    this.unannounced = false;
    const verdict = this.find(".round-trip");
    const wanted = this.known !== null && this.panels.length === 1 && view.dataset.count && this.box.text && !this.data.look.includes("compact");
    const html = wanted ? await this.ask({ ask: "roundTrip" }).then((reply) => reply.html, (error) => error) : "";
    const open = verdict.querySelector("details")?.open;
    if (html instanceof Error) Object.assign(verdict, { html: null, textContent: html.message });
    else setHtml(verdict, html);
    if (open) verdict.querySelector("details")?.setAttribute("open", "");
    verdict.classList.toggle("stale", this.waiting);
    if (this.mayHaveCaveats && this.known !== null && !this.waiting && !this.data.look.includes("input-only")) this.awaitCaveats();
  }

  // Another library may take seconds to answer. The server replies at once, so that keys can come between.
  async awaitCaveats() {
    const { turn } = this;
    while (turn === this.turn && this.root.isConnected) {
      const reply = await this.ask({ ask: "caveats" }).catch((error) => ({ error }));
      if (turn !== this.turn) return;
      if (reply.error) return this.complain(reply.error.message);
      for (const [index, html] of (reply.caveats ?? []).entries()) {
        setHtml(this.panels[index].caveats, html);
        this.panels[index].caveats.classList.remove("stale");
      }
      if (reply.caveats) return;
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }
}
