// One tokenizer's token view. Of a long text only a window is painted, between two spacers that stand for the rest.
import { bringIntoView, cellsOf } from "./hover.js";
import { joinLetters } from "./joining.js";

const PIXELS_PER_CHARACTER = 0.5;
const SPARE_ROWS = 3;

// Replaces only the children whose HTML changed, so that the rest keep their layout.
function patch(parent, next) {
  const shown = parent.shown ?? [];
  const most = Math.min(shown.length, next.length);
  let head = 0;
  let tail = 0;
  while (head < most && shown[head] === next[head]) head++;
  while (head + tail < most && shown.at(-1 - tail) === next.at(-1 - tail)) tail++;
  const range = document.createRange();
  range.setStart(parent, head);
  range.setEnd(parent, shown.length - tail);
  range.deleteContents();
  const fresh = range.createContextualFragment(next.slice(head, next.length - tail).join(""));
  joinLetters(fresh);
  range.insertNode(fresh);
  parent.shown = next;
}

export function setHtml(element, html) {
  if (element.html !== html) element.innerHTML = element.html = html;
}

export class Panel {
  constructor(onScroll) {
    this.element = document.createElement("div");
    this.element.className = "panel";
    this.element.innerHTML = `
      <div class="heading"></div>
      <div class="text" data-testid="token-view" tabindex="0" role="group"
           aria-label="Tokens. Use the left and right arrow keys to inspect them."
      ><div></div><div class="cells"></div><div></div></div>
      <div class="chips" tabindex="0" role="group" aria-label="The same tokens as ids, pieces or bytes"></div>
      <div class="notes" role="status"></div>
      <div class="caveats" role="status"></div>`;
    [this.heading, this.view, this.chips, this.notes, this.caveats] = this.element.children;
    [this.above, this.cells, this.below] = this.view.children;
    this.element.starts = [];
    this.onScroll = onScroll;
    this.view.addEventListener("scroll", () => this.reportScroll());
  }

  // Only the reader's own scrolling is reported, and only once.
  reportScroll() {
    if (!(Math.abs(this.view.scrollTop - this.placedAt) >= 1)) return;
    this.placedAt = this.view.scrollTop;
    this.onScroll(this);
  }

  paint(content, { start, end, chars }) {
    this.window = { start, end, chars };
    this.above.style.height = `${start * PIXELS_PER_CHARACTER}px`;
    this.below.style.height = `${(chars - end) * PIXELS_PER_CHARACTER}px`;
    patch(this.cells, content.cells);
    patch(this.chips, content.chips);
    this.chips.hidden = !content.chips.length;
    this.element.starts = content.starts;
    setHtml(this.heading, content.heading);
    setHtml(this.notes, content.notes);
    this.view.dataset.count = content.count ?? "";
    this.view.dataset.chars = chars;
  }

  // How much text fits in it.
  viewport() {
    const { fontSize, lineHeight, maxHeight } = getComputedStyle(this.view);
    const rows = Math.ceil(parseFloat(maxHeight) / parseFloat(lineHeight)) + SPARE_ROWS;
    return { rows, columns: Math.ceil(this.view.clientWidth / (0.6 * parseFloat(fontSize))) };
  }

  cellAt(position) {
    const index = this.element.starts.findLastIndex((start) => start <= position);
    return cellsOf(this.element)[Math.max(index, 0)];
  }

  // Shows a place in the text: `offset` pixels below the top, or with the least scrolling.
  show(position, offset) {
    const cell = this.cellAt(position);
    if (!cell) return;
    if (offset === undefined) bringIntoView(cell);
    else this.view.scrollTop = cell.offsetTop - offset;
    this.placedAt = this.view.scrollTop;
  }

  // The place at the top of the view, and whether it is time to paint a window around it.
  top() {
    const { scrollTop, clientHeight, scrollHeight } = this.view;
    const { start, end, chars } = this.window;
    const before = scrollTop - this.cells.offsetTop;
    const after = this.cells.offsetHeight - before - clientHeight;
    const runsOut = (start > 0 && before < clientHeight / 4) || (end < chars && after < clientHeight / 4);
    if (runsOut && (before < -clientHeight || after < -clientHeight)) {
      return { position: Math.round((chars * scrollTop) / (scrollHeight - clientHeight)), offset: 8, runsOut };
    }
    const cells = [...cellsOf(this.element)];
    const index = cells.findIndex((cell) => cell.offsetTop >= scrollTop);
    const cell = cells.at(index);
    return { position: this.element.starts.at(index) ?? 0, offset: (cell?.offsetTop ?? 0) - scrollTop, runsOut };
  }
}
