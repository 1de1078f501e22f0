// WebKit shapes each element's text alone, so Arabic letters come apart between tokens. A joiner at each edge mends it.

const JOINER = "\u200d";
// The joiner counts only if it comes from the letters' own font.
const FONTS = '"Geeza Pro", "Noto Sans Arabic", "DejaVu Sans", sans-serif';

export function joinLetters(parent) {
  if (!navigator.vendor.startsWith("Apple")) return;
  for (const cell of parent.querySelectorAll(".joins-before, .joins-after")) {
    if (cell.matches(".joins-before")) cell.prepend(JOINER);
    if (cell.matches(".joins-after")) cell.append(JOINER);
    cell.normalize();
    cell.style.fontFamily = FONTS;
  }
}
