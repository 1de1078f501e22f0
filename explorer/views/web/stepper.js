// The stepper. Python has drawn every step already, and each element says at which steps it shows or stands out.
import { bringIntoView, saveDrawing } from "./stepper-tools.js";

const WORD_MS = 1300;
const TEXT_MS = 250;
const icon = (path) => `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${path}"/></svg>`;
const PLAY = `${icon("M4 2v12l10-6z")} Play`;
const PAUSE = `${icon("M3 2h4v12H3zM9 2h4v12H9z")} Pause`;
const MARKUP = `
  <div class="words" role="group" aria-label="Word to step through" data-testid="words"></div>
  <div class="board">
    <div class="controls">
      <button data-move="first" aria-label="First step" title="Home">${icon("M2 2h2v12H2zM14 2v12L5 8z")}</button>
      <button data-move="back" title="Left arrow">Back</button>
      <button data-move="play" class="play">${PLAY}</button>
      <button data-move="next" title="Right arrow">Next</button>
      <button data-move="last" aria-label="Last step" title="End">${icon("M12 2h2v12h-2zM2 2v12l9-6z")}</button>
      <input type="range" min="0" aria-label="Step">
      <span class="count" data-testid="step"></span>
      <label title="Pieces as the file spells them"><input type="checkbox"> Raw</label>
    </div>
    <div class="scene"></div>
  </div>
  <div class="notes"></div>`;
const KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last" };

export class Stepper {
  constructor(root) {
    this.root = root;
    root.innerHTML = `<div class="stepper" data-testid="stepper" tabindex="-1">${MARKUP}</div>`;
    this.find = (selector) => root.querySelector(selector);
    this.slider = this.find("[type=range]");
    this.raw = this.find("[type=checkbox]");
    this.slider.addEventListener("input", () => (this.pause(), this.show(+this.slider.value)));
    this.raw.addEventListener("change", () => this.spell());
    root.addEventListener("click", ({ target }) => this.clicked(target.closest("button")));
    root.addEventListener("keydown", (event) => this.pressed(event));
  }

  load(data) {
    this.data = data;
    this.find(".words").innerHTML = data.buttons;
    this.find(".notes").innerHTML = data.notes;
    this.find(".board").hidden = !data.scenes.length;
    this.pause();
    if (data.scenes.length) this.choose(data.opening);
  }

  choose(index) {
    const scene = this.find(".scene");
    this.pause();
    this.index = index;
    this.last = this.slider.max = this.data.scenes[index].last;
    scene.innerHTML = this.data.scenes[index].html;
    for (const button of this.find(".words").children) {
      const chosen = +button.dataset.scene === index;
      button.setAttribute("aria-pressed", chosen);
      button.tabIndex = chosen ? 0 : -1;
    }
    this.button = this.find(`[data-scene="${index}"]`);
    this.everything = this.button.classList.contains("all");
    scene.classList.toggle("everything", this.everything);
    const steps = (list) => new Set(list?.split(" ").map(Number));
    this.timed = [...scene.querySelectorAll("[data-from]")].map((element) => {
      const { from, until = Infinity, hot, rival } = element.dataset;
      return { classes: element.classList, from: +from, until: +until, hot: steps(hot), rival: steps(rival) };
    });
    this.spell();
    this.show(0);
    bringIntoView(this.button, ".words");
  }

  show(wanted) {
    const step = (this.step = this.slider.value = Math.min(Math.max(wanted, 0), this.last));
    for (const { classes, from, until, hot, rival } of this.timed) {
      classes.toggle("off", step < from || step >= until);
      classes.toggle("hot", hot.has(step));
      classes.toggle("rival", rival.has(step));
    }
    this.find(".scene").classList.toggle("finished", step === this.last);
    this.find(".count").textContent = `Step ${step} of ${this.last}`;
    // Not `disabled`, which would take the focus, and the arrow keys with it, off a button that has just been used.
    const idle = { first: !step, back: !step, play: !this.last, next: step === this.last, last: step === this.last };
    for (const [move, value] of Object.entries(idle)) this.find(`[data-move=${move}]`).ariaDisabled = value;
    bringIntoView(this.find(".stage .hot"), ".stage");
    bringIntoView(this.find(".drawing .rival"), ".drawing");
  }

  spell() {
    for (const element of this.root.querySelectorAll("[data-raw]")) {
      element.dataset.plain ??= element.textContent;
      element.textContent = element.dataset[this.raw.checked ? "raw" : "plain"];
    }
  }

  move(name) {
    const playing = this.timer;
    this.pause();
    if (name !== "play") return this.show({ first: 0, back: this.step - 1, next: this.step + 1, last: this.last }[name]);
    if (playing || !this.last) return;
    const advance = () => {
      this.show(this.step === this.last ? 0 : this.step + 1);
      if (this.step === this.last || !this.root.isConnected) this.pause();
    };
    this.find(".play").innerHTML = PAUSE;
    this.timer = setInterval(advance, this.everything ? TEXT_MS : WORD_MS);
    advance();
  }

  pause() {
    if (!this.timer) return;
    this.timer = clearInterval(this.timer);
    this.find(".play").innerHTML = PLAY;
  }

  clicked(button) {
    const { move, scene, save } = button?.dataset ?? {};
    if (move) this.move(move);
    if (scene) this.choose(+scene);
    if (save) saveDrawing(button.closest("figure").querySelector("svg"), save);
  }

  // Left and right step. Among the words, up and down choose another.
  pressed(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || !this.data.scenes.length) return;
    const neighbour = { ArrowUp: this.button.previousSibling, ArrowDown: this.button.nextSibling }[event.key];
    if (KEYS[event.key]) this.move(KEYS[event.key]);
    else if (neighbour && event.target === this.button) this.choose(+neighbour.dataset.scene), neighbour.focus();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}

export function mount(root, data) {
  new Stepper(root).load(data);
}
