// First, back, play, next, last and a slider, with arrow keys: the controls of anything that goes in steps.

const icon = (path) => `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${path}"/></svg>`;
const PLAY = `${icon("M4 2v12l10-6z")} Play`;
const PAUSE = `${icon("M3 2h4v12H3zM9 2h4v12H9z")} Pause`;
const MARKUP = `
  <button data-move="first" aria-label="First step" title="Home">${icon("M2 2h2v12H2zM14 2v12L5 8z")}</button>
  <button data-move="back" title="Left arrow or Page Up">Back</button>
  <button data-move="play">${PLAY}</button>
  <button data-move="next" title="Right arrow or Page Down">Next</button>
  <button data-move="last" aria-label="Last step" title="End">${icon("M12 2h2v12h-2zM2 2v12l9-6z")}</button>
  <input type="range" min="0" aria-label="Step">
  <span data-testid="step"></span>`;
const KEYS = { ArrowLeft: "back", ArrowRight: "next", PageUp: "back", PageDown: "next", Home: "first", End: "last" };
const USES_ARROWS = "input:not([type=checkbox]), textarea, select, [role=radio], [role=slider], [role=tab], [role=radiogroup] *";

export class Transport {
  // host: { noun, paint(step), pace(step) -> { delay, stride }, and optionally explanation() -> an element }
  constructor(bar, host) {
    bar.innerHTML = MARKUP;
    Object.assign(this, { bar, host, slider: bar.querySelector("input"), step: 0, last: 0, moves: [] });
    this.slider.addEventListener("input", () => this.stopAt(+this.slider.value));
    for (const button of bar.querySelectorAll("button")) button.onclick = () => this.move(button.dataset.move);
  }

  // For a keydown listener. Fields that use the arrow keys themselves keep them.
  pressed = (event) => {
    if (event.key.startsWith("Page") || !event.composedPath()[0].matches?.(USES_ARROWS)) this.obey(event);
  };

  obey(event) {
    if (!KEYS[event.key] || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    this.move(KEYS[event.key]);
    // Not after a click, which would move the button from under the mouse.
    this.host.explanation?.().scrollIntoView({ block: "nearest" });
  }

  move(name) {
    this.moves.push(name);
    if (name === "play" && !this.timer) return this.playFrom(this.step === this.last ? 0 : this.step + 1);
    this.stopAt({ first: 0, back: this.step - 1, play: this.step, next: this.step + 1, last: this.last }[name]);
  }

  playFrom(step) {
    if (step >= this.last || !this.bar.isConnected) return this.stopAt(step);
    const { delay, stride } = this.host.pace(step);
    this.timer = setTimeout(() => this.playFrom(step + stride), delay);
    this.show(step);
  }

  stopAt(step) {
    this.timer = clearTimeout(this.timer);
    this.show(Math.min(Math.max(step, 0), this.last));
  }

  show(step) {
    const { last } = this;
    Object.assign(this.slider, { max: last, value: (this.step = step) });
    this.bar.lastChild.textContent = `${this.host.noun} ${step.toLocaleString("en")} of ${last.toLocaleString("en")}`;
    const button = (name) => this.bar.querySelector(`[data-move=${name}]`);
    // Rewriting the button under a pressed mouse would swallow the click.
    if (this.playing !== !!this.timer) button("play").innerHTML = (this.playing = !!this.timer) ? PAUSE : PLAY;
    // Not `disabled`, which would take the focus off a button that has just been used.
    const idle = { first: !step, back: !step, play: !last, next: step === last, last: step === last };
    for (const [name, value] of Object.entries(idle)) button(name).ariaDisabled = value;
    this.host.paint(step);
  }
}
