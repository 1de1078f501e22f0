// WebKit shapes each element's text alone, so Arabic letters come apart between tokens. A joiner at each edge mends it.

const JOINER = "\u200d";
// The joiner counts only if it comes from the letters' own font.
const FONTS = '"Geeza Pro", "Noto Sans Arabic", "DejaVu Sans", sans-serif';

export function joinLetters(parent) {
  if (!navigator.vendor.startsWith("Apple")) return;
  for (const cell of parent.querySelectorAll(".joins-before, .joins-after")) {
    const letters = document.createElement("span"); // so that the cell keeps its height
    const [before, after] = ["joins-before", "joins-after"].map((edge) => (cell.classList.contains(edge) ? JOINER : ""));
    letters.style.fontFamily = FONTS;
    letters.append(before, ...cell.childNodes, after);
    letters.normalize();
    cell.append(letters);
  }
}
