// A text box's work: its exact text, its options, and the ways back from a change.

const MOST_UNDONE = 200;
const MOST_REPLACED = 10;
const BURST_MS = 1000;

export class Draft {
  // `replaced` holds the texts that something other than typing has put aside, with their options.
  constructor({ text, options, revision = "", replaced = [], isTyped = false }) {
    Object.assign(this, { text, options: { ...options }, revision, replaced, isTyped, done: [], undone: [] });
  }

  toJSON() {
    const { text, options, revision, replaced, isTyped } = this;
    return { text, options, revision, replaced, isTyped };
  }

  // Keys that follow each other closely, in one place, are undone together.
  edit(start, end, inserted, isKey) {
    const change = { start, removed: this.text.slice(start, end), inserted, until: isKey ? Date.now() + BURST_MS : 0 };
    const last = this.done.at(-1);
    const goesOn = isKey && last?.until > Date.now() && end === last.start + last.inserted.length;
    if (goesOn) {
      const overshoot = Math.max(last.start - start, 0);
      change.removed = change.removed.slice(0, overshoot) + last.removed;
      change.inserted = last.inserted.slice(0, Math.max(start - last.start, 0)) + inserted;
      change.start = Math.min(start, last.start);
      this.done.pop();
    }
    this.done = [...this.done.slice(-MOST_UNDONE), change];
    this.undone = [];
    this.isTyped = true;
    this.text = this.text.slice(0, start) + inserted + this.text.slice(end);
  }

  // Returns where the caret belongs, or nothing if there is no such step.
  undo(isRedo) {
    const [from, to] = isRedo ? [this.undone, this.done] : [this.done, this.undone];
    if (!from.length) return;
    const { start, removed, inserted } = from.pop();
    this.text = this.text.slice(0, start) + removed + this.text.slice(start + inserted.length);
    to.push({ start, removed: inserted, inserted: removed, until: 0 });
    if (this.replaced.at(-1)?.text === this.text) Object.assign(this.options, this.replaced.pop().options);
    this.isTyped = true;
    return start + removed.length;
  }

  // `isWork` is false where what goes is only a sample.
  replace(text, options, isWork) {
    const loses = (this.text && this.text !== text) || (this.options.second && this.options.second !== options.second);
    if (isWork && loses) this.replaced = [...this.replaced.slice(1 - MOST_REPLACED), { text: this.text, options: { ...this.options } }];
    if (text !== this.text) this.edit(0, this.text.length, text, false);
    Object.assign(this.options, options);
    this.isTyped = false;
  }

  bringBack() {
    const { text, options } = this.replaced.pop();
    this.replace(text, options, this.isTyped);
  }
}
