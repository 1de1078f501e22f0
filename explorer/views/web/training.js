// Plays a training run. Python has worked out every step; this only shows the one that is asked for.
import { Transport } from "./transport.js";

const MARKUP = `
  <div class="training" data-testid="training" tabindex="-1">
    <div class="transport" role="group" aria-label="Training steps"></div>
    <p class="explanation"></p>
    <div class="pairs"><div class="heading quiet"></div><ol></ol></div>
    <div class="compression">
      <div class="heading"></div>
      <div class="plot" role="img" aria-label="The corpus's length in tokens, against the number of merges">
        <span class="most"></span><span class="least">0</span>
        <div class="area">
          <svg viewBox="0 0 100 100" preserveAspectRatio="none"><path class="whole"/></svg>
          <svg viewBox="0 0 100 100" preserveAspectRatio="none" class="so-far"><path/></svg>
          <span class="dot"></span>
        </div>
        <div class="axis"><span>0</span><span class="size"></span><span class="total"></span></div>
      </div>
    </div>
    <div class="sample"><div class="heading"></div><div class="text" tabindex="0"><div class="cells"></div></div></div>
  </div>`;

const number = (value) => value.toLocaleString("en");

const times = (count) => (count === 1 ? "once" : `${number(count)} times`);

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const figure = (value, name) => element("span", "figure", element("b", "", value), ` ${name}`);

class Player {
  constructor(root) {
    root.innerHTML = MARKUP;
    this.find = (selector) => root.querySelector(selector);
    this.transport = new Transport(this.find(".transport"), {
      noun: "Merge",
      paint: (step) => this.paint(step),
      // Early merges are slow enough to read. Later ones speed up, so that thousands take under a minute.
      pace: (step) => ({ delay: Math.max(60, 1100 / (1 + step / 8)), stride: 1 + Math.floor(step / 150) }),
    });
    root.addEventListener("keydown", this.transport.pressed);
  }

  // A new sample keeps the step on show. A new training starts again.
  load(data) {
    const same = data.key === this.data?.key;
    this.data = data;
    this.transport.last = this.last = data.tokens.length - 1;
    for (const path of this.find(".area").querySelectorAll("path")) path.setAttribute("d", data.curve);
    this.find(".most").textContent = number(data.tokens[0]);
    this.find(".total").textContent = number(this.last);
    this.find(".cells").innerHTML = data.sample.map(([, , html]) => html).join("");
    if (same) this.paint(this.step);
    else this.transport.stopAt(data.firstStep ?? 1);
  }

  paint(step) {
    this.step = step;
    const pairs = this.pairsBefore(Math.max(step, 1));
    this.showExplanation(pairs);
    this.showPairs(pairs);
    this.showCompression();
    this.showSample();
  }

  pairsBefore(step) {
    const { top, pairsPerStep } = this.data;
    const at = (rank) => 3 * ((step - 1) * pairsPerStep + rank);
    return Array.from({ length: pairsPerStep }, (_, rank) => top.slice(at(rank), at(rank + 1))).filter((row) => row[2]);
  }

  piece(id, classes = "") {
    return element("span", `symbol ${classes}`, this.data.labels[id]);
  }

  showExplanation(pairs) {
    const { data, step } = this;
    let parts = [data.beginning];
    if (step) {
      const [[left, right, count], runnerUp] = pairs;
      const id = data.alphabetSize + step - 1;
      const merge = element("span", "chosen", this.piece(left), " + ", this.piece(right), " → ", this.piece(id, "new"));
      const why = runnerUp?.[2] === count
        ? `Tied for commonest (${times(count)}). The lowest ids win: ${left} + ${right} comes before ${runnerUp[0]} + ${runnerUp[1]}.`
        : `The commonest pair: ${times(count)}.`;
      const merged = data.tokens[step - 1] - data.tokens[step];
      const overlap = merged < count ? ` Three in a row count as two pairs, but overlap, so it merges only ${times(merged)}.` : "";
      parts = [merge, ` ${why}${overlap} It becomes token ${id}.`];
    }
    this.find(".explanation").ariaLive = this.transport.playing ? "off" : "polite";
    this.find(".explanation").replaceChildren(...parts, step === this.last ? ` ${data.ending}` : "");
  }

  showPairs(pairs) {
    const rows = pairs.map(([left, right, count], rank) => {
      const bar = element("span", "bar");
      bar.style.width = `${(100 * count) / pairs[0][2]}%`;
      const pair = element("span", "symbols", this.piece(left), " ", this.piece(right));
      if (count === pairs[0][2] && count === pairs[1]?.[2]) pair.dataset.ids = `ids ${left} + ${right}`;
      return element("li", this.step && !rank ? "winner" : "", pair, bar, element("span", "count", number(count)));
    });
    const heading = this.step ? "Commonest pairs before this merge" : "Commonest pairs";
    this.find(".pairs .heading").textContent = rows.length ? heading : "No merges were learned";
    this.find(".pairs ol").replaceChildren(...rows);
  }

  showCompression() {
    const { tokens, bytes, alphabetSize } = this.data;
    const now = tokens[this.step];
    this.find(".compression .heading").replaceChildren(
      figure(number(now), "corpus tokens"),
      figure((bytes / now).toFixed(2), "bytes per token"),
    );
    this.find(".size").textContent = `merges (vocabulary now ${number(alphabetSize + this.step)})`;
    this.find(".area").style.cssText = `--x:${(100 * this.step) / (this.last || 1)}%;--y:${(100 * now) / tokens[0]}%`;
  }

  showSample() {
    const spans = [...this.find(".cells").children];
    this.data.sample.forEach(([born, merged], index) => {
      spans[index].hidden = born > this.step || (merged ?? Infinity) <= this.step;
      spans[index].classList.toggle("current", born > 0 && born === this.step);
    });
    const count = spans.filter((span) => !span.hidden).length;
    const name = element("span", "quiet", this.data.sampleName);
    this.find(".sample .heading").replaceChildren(name, figure(number(count), count === 1 ? "token" : "tokens"));
  }
}

export function mount(root, data) {
  (root.player ??= new Player(root)).load(data);
}
