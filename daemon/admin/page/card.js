import { count, element, figure, showText } from "./dom.js";
import { Letters } from "./letters.js";
import { Plot } from "./plot.js";

/**
 * @param {string} kind
 * @param {string} name
 * @param {string} detail
 */
function node(kind, name, detail) {
  return element("div", `node ${kind}`, element("b", "", name), element("small", "", detail));
}

/** @param {import("./api.js").Route} route */
function flow({ source, handler, workers, out }) {
  const stages = [
    source.names.map((name) =>
      node("source", name, `${source.kind} on ${source.broker} · group ${source.group}`),
    ),
    [
      node(
        "handler",
        handler ?? "forward",
        handler ? `${workers} worker${workers === 1 ? "" : "s"}` : "no handler",
      ),
    ],
    out.map((slot) =>
      node(
        slot.policy,
        slot.names.join(", "),
        `${slot.kind} on ${slot.broker} · slot ${slot.slot} · ${slot.policy}`,
      ),
    ),
  ];
  return stages
    .filter((nodes) => nodes.length > 0)
    .flatMap((nodes) => [element("div", "arrow"), element("div", "stage", ...nodes)])
    .slice(1);
}

// One route.
export class Card {
  #state = element("span", "");
  #flow = element("div", "flow");
  #figures = element("div", "figures");
  #error = element("pre", "error");
  #rate = new Plot("messages/s");
  #lag = new Plot("lag");
  #letters;

  /** @param {string} name */
  constructor(name) {
    this.#letters = new Letters(name);
    const title = element("h2", "", name, " ", this.#state);
    this.view = element(
      "section",
      "route",
      title,
      this.#flow,
      this.#figures,
      this.#error,
      this.#letters.view,
    );
  }

  /** @param {import("./api.js").Route} route */
  update(route) {
    this.#state.className = `badge ${route.state}`;
    showText(this.#state, route.state);
    this.#flow.replaceChildren(...flow(route));
    this.#rate.add(route.rate);
    this.#lag.add(route.lag);
    this.#figures.replaceChildren(
      this.#rate.draw(),
      this.#lag.draw(),
      figure("pending", count(route.pending)),
      figure("oldest pending", `${count(route.oldest_pending_ms / 1000)} s`),
      figure("acked", count(route.acked)),
      figure("retries", count(route.retries)),
    );
    showText(this.#error, route.last_error && `Last error: ${route.last_error}`);
    this.#letters.update(route.dead_letters);
  }
}
