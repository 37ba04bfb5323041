import { deadLetters, replay } from "./api.js";
import { count, element, showText } from "./dom.js";

/** @param {import("./api.js").Bytes} bytes */
function asText(bytes) {
  return typeof bytes === "string" ? bytes : `base64: ${bytes.base64}`;
}

// A route's dead letters, loaded when they are unfolded.
export class Letters {
  #route;
  #summary = element("summary", "");
  #list = element("div", "");
  #outcome = element("span", "outcome");
  #more = this.#button("Show more", () => this.#load());
  #last = "";
  #total = 0;

  /** @param {string} route */
  constructor(route) {
    this.#route = route;
    const all = this.#button("Replay all", async () => {
      if (!confirm(`Replay all dead letters of ${route}?`)) return;
      await this.#replay({ all: true });
      await this.#reload();
    });
    const actions = element("div", "actions", this.#more, all, this.#outcome);
    this.view = element("details", "", this.#summary, this.#list, actions);
    this.view.addEventListener("toggle", () => this.view.open && this.#attempt(() => this.#reload()));
  }

  /** @param {number} total */
  update(total) {
    this.#total = total;
    this.view.hidden = total === 0 && !this.view.open;
    showText(this.#summary, `${count(total)} dead letter${total === 1 ? "" : "s"}`);
    this.#more.hidden = this.#list.childElementCount >= total;
  }

  /** @param {() => Promise<unknown>} action */
  async #attempt(action) {
    try {
      await action();
    } catch (error) {
      this.#outcome.classList.add("error");
      showText(this.#outcome, /** @type {Error} */ (error).message);
    }
  }

  /**
   * @param {string} label
   * @param {() => Promise<unknown>} action
   */
  #button(label, action) {
    const button = element("button", "", label);
    button.addEventListener("click", async () => {
      button.disabled = true;
      await this.#attempt(action);
      button.disabled = false;
    });
    return button;
  }

  /** @param {Parameters<typeof replay>[1]} which */
  async #replay(which) {
    const replayed = await replay(this.#route, which);
    this.#outcome.classList.remove("error");
    showText(this.#outcome, `Replayed ${count(replayed)}`);
  }

  #reload() {
    this.#last = "";
    this.#list.replaceChildren();
    return this.#load();
  }

  async #load() {
    for (const letter of await deadLetters(this.#route, this.#last)) {
      this.#list.append(this.#draw(letter));
      this.#last = letter.id;
    }
    this.update(this.#total);
  }

  /** @param {import("./api.js").DeadLetter} letter */
  #draw({ id, reason, attempts, message }) {
    const facts = [
      message.id,
      message.partition,
      message.time,
      `attempts: ${attempts}`,
      `${count(message.size)} bytes`,
    ];
    const headers = Object.entries(message.headers).map(([name, value]) => `${name}: ${asText(value)}\n`);
    const row = element(
      "div",
      "letter",
      this.#button("Replay", async () => {
        await this.#replay({ ids: [id] });
        row.remove();
      }),
      element("div", "error", reason),
      element("small", "", facts.filter(Boolean).join(" · ")),
      element("pre", "", ...headers, asText(message.body)),
    );
    return row;
  }
}
