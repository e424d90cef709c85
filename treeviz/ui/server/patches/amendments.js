// Mends the habits of the page as a whole. This module is loaded once.
import { settled } from "../../../assets/settling.js";
import { translate } from "./own_words.js";

// A double click acts once. Its second click is dropped wherever it lands, since the first may have moved the buttons.
const REPEATABLE = "[data-repeats], [data-testid^=stNumberInputStep]";
addEventListener(
  "click",
  (event) => {
    const control = event.composedPath().find((part) => part.matches?.("button, label, g.node"));
    if (!control || control.matches(REPEATABLE) || !event.detail || event.detail % 2) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  { capture: true },
);

// One gesture makes one entry in the history. Streamlit changes the page and its query in separate steps, and Back
// would stop at the half-made addresses between them.
const push = history.pushState.bind(history);
let mayPush = false;
for (const gesture of ["pointerdown", "pointerup", "click", "keydown", "change", "drop"])
  addEventListener(gesture, () => (mayPush = true), { capture: true });
history.pushState = (...entry) => {
  mayPush ? push(...entry) : history.replaceState(...entry);
  mayPush = false;
};

// After a long break in the connection the server has forgotten the page, and would miss the first thing done on it.
// So the page is drawn again as soon as it is back.
let send;
const app = document.querySelector("[data-test-connection-state]");
const redraw = () => app.dataset.testConnectionState === "CONNECTED" && send?.("reconnected", true);
new MutationObserver(redraw).observe(app, { attributeFilter: ["data-test-connection-state"] });

// A download is made by the run that drew its button. Pressed just after a change, it would give the old file, so it
// waits for one more run, and presses that run's button.
const DOWNLOAD = "[data-testid=stDownloadButton] button";
let awaited;
async function downloadOnceCurrent(pressed) {
  const alike = () => [...document.querySelectorAll(DOWNLOAD)].filter((each) => each.textContent === title);
  const title = pressed.textContent;
  const place = alike().indexOf(pressed);
  await new Promise((answered) => {
    awaited = { serial: Date.now(), answered };
    send("asked", awaited.serial);
  });
  await settled();
  alike()[place]?.click();
}
addEventListener(
  "click",
  (event) => {
    const pressed = event.isTrusted && event.target.closest?.(DOWNLOAD);
    if (!pressed) return;
    event.stopImmediatePropagation();
    downloadOnceCurrent(pressed);
  },
  { capture: true },
);

export default function ({ data, setTriggerValue }) {
  send = setTriggerValue;
  translate(data);
  if (data.answered === awaited?.serial) awaited?.answered();
}
