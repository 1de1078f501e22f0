// Click a token, or reach it with the arrow keys, to open its card.
import { bringIntoView, mark, withSameTokens } from "./hover.js";

export function wireInspection(root, live) {
  const card = root.querySelector(".detail");
  let current = null;

  async function inspect(token) {
    const panel = token.closest(".panel");
    const index = [...panel.parentElement.children].indexOf(panel);
    current = token;
    mark(root, "current", withSameTokens(panel, token));
    const question = { ask: "detail", panel: index, key: +token.dataset.t, count: +(token.dataset.n ?? 1) };
    const reply = await live.ask(question).catch(() => null);
    if (!reply || current !== token) return;
    card.innerHTML = reply.html;
    card.dataset.panel = index;
    card.scrollIntoView({ block: "nearest" });
  }

  function close() {
    if (!current) return;
    current = null;
    card.innerHTML = "";
    mark(root, "current", []);
  }

  root.addEventListener("click", ({ target }) => {
    const token = target.closest(".panel [data-t]");
    if (token) inspect(token);
    const { open, value } = target.dataset;
    if (open) live.host.open?.({ page: open, value: +value, tokenizer: live.data.tokenizers[card.dataset.panel] });
  });

  root.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close();
    if (!event.target.matches(".text, .chips")) return;
    const tokens = [...event.target.querySelectorAll("[data-t]")];
    const at = tokens.indexOf(current);
    const moves = { ArrowRight: at + 1, ArrowLeft: Math.max(at - 1, 0), Enter: Math.max(at, 0) };
    const token = tokens[moves[event.key]];
    if (!token) return;
    event.preventDefault();
    bringIntoView(token);
    inspect(token);
  });

  return close;
}
