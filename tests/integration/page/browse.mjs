// usage: node browse.mjs PROFILE URL [SCREENSHOT] < SCRIPT
// SCREENSHOT is for making docs/status-page.png.
// Opens URL in headless Chromium, runs SCRIPT there as the body of an async function, and prints its result.
// The script has `until(condition)`, and `$` and `$$` for selectors. Any error on the page fails the run.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";

const [profile, url, screenshot] = process.argv.slice(2);
const flags = `--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync --remote-debugging-pipe --hide-scrollbars`.split(/\s+/);
if (process.getuid() === 0) flags.push("--no-sandbox");
const browser = spawn("chromium", [...flags, `--user-data-dir=${profile}`], {
  stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
});

const waiting = new Map();
const problems = [];
let unread = "";
browser.stdio[4].setEncoding("utf8").on("data", (text) => {
  const messages = (unread + text).split("\0");
  unread = messages.pop();
  for (const { id, method, params, result, error } of messages.map((message) => JSON.parse(message))) {
    if (error) problems.push(error.message);
    if (method === "Runtime.exceptionThrown") problems.push(JSON.stringify(params));
    if (method === "Log.entryAdded" && params.entry.source === "security") problems.push(params.entry.text);
    if (method === "Page.javascriptDialogOpening") send("Page.handleJavaScriptDialog", { accept: true });
    waiting.get(id ?? method)?.(result);
  }
});

let sessionId;
let lastId = 0;
const answerTo = (key) => new Promise((resolve) => waiting.set(key, resolve));
function send(method, params = {}) {
  browser.stdio[3].write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`);
  return answerTo(lastId);
}

const { targetId } = await send("Target.createTarget", { url: "about:blank" });
({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
for (const domain of ["Page", "Runtime", "Log"]) await send(`${domain}.enable`);
await send("Emulation.setDeviceMetricsOverride", {
  width: 1100,
  height: 300,
  deviceScaleFactor: 1,
  mobile: false,
});
await Promise.all([answerTo("Page.loadEventFired"), send("Page.navigate", { url })]);

const expression = `(async () => {
  const $ = (selector) => document.querySelector(selector);
  const $$ = (selector) => [...document.querySelectorAll(selector)];
  async function until(condition) {
    for (const deadline = Date.now() + 45000; !condition(); await new Promise((go) => setTimeout(go, 20))) {
      if (Date.now() > deadline) throw new Error(condition + " never held on: " + document.body.innerText);
    }
  }
  ${readFileSync(0, "utf8")}
})()`;
const { result, exceptionDetails } = await send("Runtime.evaluate", { expression, awaitPromise: true });
if (exceptionDetails) problems.push(result.description);
if (screenshot) {
  const { data } = await send("Page.captureScreenshot", { captureBeyondViewport: true });
  writeFileSync(screenshot, data, "base64");
}

sessionId = undefined;
send("Browser.close");
await once(browser, "exit");
console.log(result.value);
for (const problem of problems) console.error(problem);
process.exitCode = problems.length;
