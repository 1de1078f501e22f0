// The stepper. Python has drawn every step already, and each element says at which steps it shows or stands out.
import { bringIntoView, saveDrawing } from "./stepper-tools.js";
import { Transport } from "./transport.js";

const WORD_MS = 1300;
const TEXT_MS = 250;
const MARKUP = `
  <div class="stepper" data-testid="stepper" tabindex="-1">
    <div class="words" role="group" aria-label="Word to step through; up and down choose another" data-testid="words"></div>
    <div class="board">
      <div class="controls">
        <div class="transport" role="group" aria-label="Steps"></div>
        <button class="raw" aria-pressed="false" title="Pieces as the file spells them">Raw</button>
      </div>
      <div class="scene"></div>
    </div>
    <div class="notes"></div>
  </div>`;

const stepsIn = (list) => new Set(list?.split(" ").map(Number));

export class Stepper {
  constructor(root) {
    root.innerHTML = MARKUP;
    Object.assign(this, { root, raw: false, timed: [], find: (selector) => root.querySelector(selector) });
    this.transport = new Transport(this.find(".transport"), {
      noun: "Step",
      paint: (step) => this.paint(step),
      pace: () => ({ delay: this.everything ? TEXT_MS : WORD_MS, stride: 1 }),
      explanation: () => this.find(".tries .hot, .scores:not(.off) .best") ?? this.find(".caption"),
    });
    root.addEventListener("click", ({ target }) => this.clicked(target.closest("button")));
    root.addEventListener("keydown", this.transport.pressed);
    this.find(".words").addEventListener("keydown", (event) => this.pressedAmongWords(event));
  }

  load(data) {
    this.data = data;
    this.find(".words").innerHTML = data.buttons;
    this.find(".notes").innerHTML = data.notes;
    this.find(".board").hidden = !data.scenes.length;
    if (data.scenes.length) this.choose(this.find(`[data-scene="${data.opening}"]`));
  }

  choose(chosen) {
    for (const button of this.find(".words").children) {
      Object.assign(button, { ariaPressed: button === chosen, tabIndex: button === chosen ? 0 : -1 });
    }
    this.scene = +chosen.dataset.scene;
    const [scene, { html, last }] = [this.find(".scene"), this.data.scenes[this.scene]];
    scene.innerHTML = html;
    this.everything = scene.classList.toggle("everything", chosen.classList.contains("all"));
    this.timed = [...scene.querySelectorAll("[data-from]")].map(({ classList, dataset }) => {
      const { from, until = Infinity, hot, rival } = dataset;
      return { classList, from: +from, until: +until, hot: stepsIn(hot), rival: stepsIn(rival) };
    });
    this.spell();
    this.transport.last = last;
    this.transport.stopAt(0);
    bringIntoView(chosen, ".words");
  }

  paint(step) {
    for (const { classList, from, until, hot, rival } of this.timed) {
      classList.toggle("off", step < from || step >= until);
      classList.toggle("hot", hot.has(step));
      classList.toggle("rival", rival.has(step));
    }
    this.find(".scene").classList.toggle("finished", step === this.transport.last);
    bringIntoView(this.find(".stage .hot"), ".stage");
    bringIntoView(this.find(".drawing .rival.hot"), ".drawing");
    this.onPaint?.(step);
  }

  spell() {
    for (const element of this.root.querySelectorAll("[data-raw]")) {
      element.dataset.plain ??= element.textContent;
      element.textContent = element.dataset[this.raw ? "raw" : "plain"];
    }
  }

  clicked(button) {
    if (button?.dataset.scene) this.choose(button);
    if (button?.dataset.save) saveDrawing(button.closest("figure").querySelector("svg"), button.dataset.save);
    if (button?.matches(".raw")) {
      button.ariaPressed = this.raw = !this.raw;
      this.spell();
    }
  }

  pressedAmongWords(event) {
    const neighbour = { ArrowUp: event.target.previousSibling, ArrowDown: event.target.nextSibling }[event.key];
    if (!neighbour?.dataset?.scene) return;
    event.preventDefault();
    this.choose(neighbour);
    neighbour.focus();
  }
}

export function mount(root, data) {
  new Stepper(root).load(data);
}
