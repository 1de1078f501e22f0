// A chart's tooltips. The browser's own come only after a pause, and never on a touch screen.

export function showTips(root) {
  const tip = Object.assign(document.createElement("div"), { className: "tip", hidden: true });
  root.append(tip);
  root.onpointerleave = () => (tip.hidden = true);
  root.onpointermove = root.onpointerdown = (event) => {
    tip.textContent = event.target.closest("[data-tip]")?.dataset.tip ?? "";
    tip.hidden = !tip.textContent;
    tip.style.left = `${Math.max(Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 8), 0)}px`;
    tip.style.top = `${event.clientY + 16}px`;
  };
}
