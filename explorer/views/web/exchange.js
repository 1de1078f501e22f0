// A view that follows the keys. It says what to send in `update`, and what can wait for a pause in `paused`.
//
// One message is in flight at a time, and keys pressed meanwhile travel together in the next one. So replies cannot
// overtake each other, and a slow server is never sent a backlog.
import { Panel, setHtml } from "./panel.js";

const PAUSE_MS = 300;

export class Exchange {
  constructor(root, host, markup) {
    Object.assign(this, { root, host, panels: [], known: null, queue: Promise.resolve(), viewport: { rows: 14, columns: 100 } });
    root.innerHTML = markup;
    this.find = (selector) => root.querySelector(selector);
  }

  showPanels(count) {
    while (this.panels.length > count) this.panels.pop().element.remove();
    while (this.panels.length < count) {
      this.panels.push(new Panel((panel) => this.scrolled(panel)));
      this.find(".panels").append(this.panels.at(-1).element);
    }
    for (const panel of this.panels) setHtml(panel.caveats, "");
  }

  // The server has forgotten the text, as after a new connection.
  resend() {
    this.known = null;
    this.refresh();
  }

  complain(message) {
    Object.assign(this.find(".trouble"), { textContent: message ?? "", hidden: !message });
  }

  inTurn(task) {
    const result = this.queue.then(task);
    this.queue = result.catch(() => {});
    return result;
  }

  async send(message) {
    const reply = await this.host.send(message);
    if (reply.error) throw Error(reply.error);
    return reply;
  }

  ask(question) {
    return this.inTurn(() => this.send(question));
  }

  refresh() {
    clearTimeout(this.pause);
    this.ids = null;
    this.turn = {};
    for (const each of this.root.querySelectorAll(".round-trip, .caveats")) each.classList.add("stale");
    if (this.waiting) return;
    this.waiting = true;
    this.inTurn(async () => {
      this.waiting = false;
      const slow = setTimeout(() => this.root.classList.add("stale"), 100);
      try {
        await this.update();
        this.complain(null);
        this.root.classList.remove("stale");
      } catch (error) {
        this.known = null;
        this.complain(error.message);
        this.root.classList.add("stale");
      } finally {
        clearTimeout(slow);
        if (!this.waiting) this.pause = setTimeout(() => this.paused(), PAUSE_MS);
      }
    });
  }
}
