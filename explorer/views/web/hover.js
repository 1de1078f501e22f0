// Hovering a token lights it in the text and among the chips, and lights the same characters in other panels.
import { joinLetters } from "./joining.js";

export const cellsOf = (panel) => panel.querySelector(".cells").children;

// Where in the text each cell starts. A live panel keeps the list itself; a static one has it in its markup.
export const startsOf = (panel) => (panel.starts ??= panel.dataset.starts.split(",").map(Number));

export function cellsBetween(panel, start, end) {
  const starts = startsOf(panel);
  return [...cellsOf(panel)].filter((_, i) => starts[i] < end && (starts[i + 1] ?? Infinity) > start);
}

export function withSameTokens(panel, token) {
  if (!token.dataset.t) return [token];
  const range = (element) => [+element.dataset.t, +element.dataset.t + +(element.dataset.n ?? 1)];
  const [first, end] = range(token);
  return [...panel.querySelectorAll(".text [data-t], .chips [data-t]")].filter((other) => {
    const [otherFirst, otherEnd] = range(other);
    return otherFirst < end && otherEnd > first;
  });
}

export function mark(root, className, elements) {
  for (const element of root.querySelectorAll(`.t.${className}`)) element.classList.remove(className);
  for (const element of elements) element.classList.add(className);
}

// Scrolls only the box that holds the element, never the page.
export function bringIntoView(element) {
  const box = element.closest(".text, .chips");
  const bottom = element.offsetTop + element.offsetHeight + 8 - box.clientHeight;
  box.scrollTop = Math.min(Math.max(box.scrollTop, bottom), element.offsetTop - 8);
}

function light(root, token) {
  const panel = token?.closest(".panel");
  if (!panel) return mark(root, "lit", []);
  const lit = withSameTokens(panel, token);
  const indices = lit.map((element) => [...cellsOf(panel)].indexOf(element)).filter((index) => index >= 0);
  const [start, end] = [startsOf(panel)[indices[0]], startsOf(panel)[indices.at(-1) + 1] ?? Infinity];
  for (const other of root.querySelectorAll(".panel")) {
    if (other !== panel && start < end) lit.push(...cellsBetween(other, start, end));
  }
  mark(root, "lit", lit);
  const chip = lit.find((element) => element.closest(".chips"));
  if (chip && !token.closest(".chips")) bringIntoView(chip);
}

export function mount(root) {
  joinLetters(root);
  root.addEventListener("pointerover", (event) => light(root, event.target.closest(".t")));
  root.addEventListener("pointerleave", () => light(root, null));
}
