// The text being edited. A textarea turns CR LF into LF, so the exact text is kept beside it.

export const BOX = 'spellcheck="false" autocapitalize="off" autocomplete="off" autocorrect="off"';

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

// By key code, which follows the keyboard's layout and is Latin in all of them.
function historyKey({ keyCode, ctrlKey, metaKey, shiftKey, altKey }) {
  if (altKey || !(ctrlKey || metaKey)) return;
  if (keyCode === 90) return shiftKey ? "historyRedo" : "historyUndo";
  if (keyCode === 89 && ctrlKey) return "historyRedo";
}

export class TextBox {
  constructor(input, draft, onEdit) {
    Object.assign(this, { input, draft, onEdit });
    input.addEventListener("input", (event) => this.readInput(event.isComposing));
    input.addEventListener("keydown", (event) => this.followHistory(event, historyKey(event)));
    input.addEventListener("beforeinput", (event) => {
      const { inputType, data } = event;
      this.followHistory(event, inputType);
      // A plain key's effect is known beforehand, so the server can work while the browser lays out a long text.
      if (inputType !== "insertText" || !data?.isWellFormed() || /[\r\n]/.test(data)) return;
      this.replace(input.selectionStart, input.selectionEnd, data);
      setTimeout(() => this.readInput()); // in case the key never lands
    });
  }

  get text() {
    return this.draft.text;
  }

  show(caret) {
    const shownCaret = shownForm(this.text.slice(0, caret)).length;
    this.input.value = this.text;
    this.input.setSelectionRange(shownCaret, shownCaret);
  }

  // The browser's own history knows neither the CRs nor a text that was replaced.
  followHistory(event, type) {
    if (!type?.startsWith("history")) return;
    event.preventDefault();
    const caret = this.draft.undo(type === "historyRedo");
    if (caret === undefined) return;
    this.show(caret);
    this.onEdit();
  }

  readInput(isComposing) {
    const [known, typed] = [shownForm(this.text), this.input.value.toWellFormed()];
    if (known !== typed) this.replace(...difference(known, typed), isComposing);
  }

  // `start` and `end` count as the textarea does.
  replace(start, end, inserted, isComposing) {
    const isKey = isComposing || Math.max(end - start, inserted.length) <= 2;
    this.draft.edit(this.exactIndex(start), this.exactIndex(end), inserted, isKey);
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
