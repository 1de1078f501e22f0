// The text being edited. A textarea turns CR LF into LF, so the exact text is kept beside it.

const shownForm = (text) => text.replace(/\r\n?/g, "\n");

export const codePoints = (text) => text.length - (text.match(/[\ud800-\udbff]/g)?.length ?? 0);

// The longest run from one end that two texts share, found by halving: comparing slices is far quicker than a loop.
function sharedLength(most, isShared) {
  let shared = 0;
  for (let step = 2 ** Math.ceil(Math.log2(most + 1)); step >= 1; step /= 2) {
    if (shared + step <= most && isShared(shared, shared + step)) shared += step;
  }
  return shared;
}

// The one replacement that turns `before` into `after`, never splitting a surrogate pair.
function difference(before, after) {
  const most = Math.min(before.length, after.length);
  const fromEnd = (text, near, far) => text.slice(text.length - far, text.length - near);
  let head = sharedLength(most, (near, far) => before.slice(near, far) === after.slice(near, far));
  if (/[\ud800-\udbff]/.test(before[head - 1] ?? "")) head--;
  let tail = sharedLength(most - head, (near, far) => fromEnd(before, near, far) === fromEnd(after, near, far));
  if (tail && /[\udc00-\udfff]/.test(before.at(-tail))) tail--;
  return [head, before.length - tail, after.slice(head, after.length - tail)];
}

export class TextBox {
  constructor(input, onEdit) {
    Object.assign(this, { input, onEdit, text: "" });
    input.addEventListener("input", () => this.readInput());
    // A plain key's effect is known beforehand, so the server can work while the browser lays out a long text.
    input.addEventListener("beforeinput", ({ inputType, data }) => {
      if (inputType !== "insertText" || !data?.isWellFormed() || /[\r\n]/.test(data)) return;
      this.replace(input.selectionStart, input.selectionEnd, data);
      setTimeout(() => this.readInput()); // in case the key never lands
    });
  }

  set(text) {
    this.text = text;
    this.input.value = text;
    this.onChange?.(text);
  }

  readInput() {
    const [known, typed] = [shownForm(this.text), this.input.value.toWellFormed()];
    if (known !== typed) this.replace(...difference(known, typed));
  }

  // `start` and `end` count as the textarea does.
  replace(start, end, inserted) {
    const head = this.text.slice(0, this.exactIndex(start)) + inserted;
    this.text = head + this.text.slice(this.exactIndex(end));
    this.onChange?.(this.text);
    this.onEdit();
  }

  exactIndex(shownIndex) {
    let index = shownIndex;
    for (let at = this.text.indexOf("\r\n"); at >= 0 && at < index; at = this.text.indexOf("\r\n", at + 2)) index++;
    return index;
  }

  caret() {
    return codePoints(this.text.slice(0, this.exactIndex(this.input.selectionEnd)));
  }

  // What to tell a server that holds `known`, or nothing at all. Python counts code points.
  editSince(known) {
    if (known === null) return [0, null, this.text];
    const [start, end, inserted] = difference(known, this.text);
    if (start === end && !inserted) return null;
    const first = codePoints(known.slice(0, start));
    return [first, first + codePoints(known.slice(start, end)), inserted];
  }
}
