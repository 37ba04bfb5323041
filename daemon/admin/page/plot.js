import { count, figure } from "./dom.js";

const samplesMax = 120;
const svgNamespace = "http://www.w3.org/2000/svg";

// The last samples of one figure, on a scale from zero to their peak.
export class Plot {
  /** @type {(number | null)[]} */
  #samples = [];
  #label;

  /** @param {string} label */
  constructor(label) {
    this.#label = label;
  }

  /** @param {number | null} value */
  add(value) {
    this.#samples = [...this.#samples.slice(1 - samplesMax), value];
  }

  draw() {
    const samples = this.#samples;
    const peak = Math.max(...samples.map((value) => value ?? 0));
    const steps = samples.map((value, index) => {
      if (value === null) return "";
      const continues = typeof samples[index - 1] === "number";
      return `${continues ? "L" : "M"}${samplesMax - samples.length + index} ${1 - value / (peak || 1)}`;
    });
    const path = document.createElementNS(svgNamespace, "path");
    path.setAttribute("d", steps.join(""));
    const svg = document.createElementNS(svgNamespace, "svg");
    svg.setAttribute("viewBox", `0 0 ${samplesMax - 1} 1`);
    svg.setAttribute("preserveAspectRatio", "none");
    svg.append(path);

    const plot = figure(`${this.#label} · peak ${count(peak)}`, count(samples.at(-1) ?? null));
    plot.classList.add("plot");
    plot.append(svg);
    return plot;
  }
}
