import { setToken, status, TokenRefused } from "./api.js";
import { Card } from "./card.js";
import { element, showText } from "./dom.js";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Map<string, Card>} */
let cards = new Map();

/** @param {import("./api.js").Status} daemon */
function show({ version, brokers, routes, reload_error, listener_error }) {
  showText(byId("version"), version);
  byId("brokers").replaceChildren(
    ...brokers.map(({ name, address, connected }) =>
      element("li", `badge ${connected ? "connected" : "away"}`, name, " ", element("small", "", address)),
    ),
  );
  const problems = brokers.filter((broker) => !broker.connected).map((broker) => broker.last_error);
  if (reload_error)
    problems.push(`The last reload failed, so the earlier routes still run.\n${reload_error}`);
  if (listener_error) problems.push(listener_error);
  showText(byId("notice"), problems.join("\n"));

  const before = JSON.stringify([...cards.keys()]);
  cards = new Map(routes.map(({ name }) => [name, cards.get(name) ?? new Card(name)]));
  // Moving a card would take the focus from it.
  if (JSON.stringify([...cards.keys()]) !== before) {
    byId("routes").replaceChildren(...[...cards.values()].map((card) => card.view));
  }
  if (routes.length === 0) byId("routes").replaceChildren(element("p", "", "The config has no routes."));
  for (const route of routes) cards.get(route.name)?.update(route);
}

async function refresh() {
  /** @type {Error | undefined} */
  const failure = await status()
    .then(show)
    .catch((error) => error);
  const refused = failure instanceof TokenRefused;
  if (failure)
    showText(byId("notice"), refused ? failure.message : `The daemon does not answer: ${failure.message}`);
  byId("login").hidden = !refused;
  document.body.classList.toggle("stale", Boolean(failure));
  setTimeout(refresh, 1000);
}

byId("login").addEventListener("submit", (event) => {
  event.preventDefault();
  setToken(/** @type {HTMLInputElement} */ (byId("token")).value.trim());
});
refresh();
