// A presentation's keys. Going on shows the next line of a calculation, or the next frame, or else asks the server.
import { clamp, component, heightFor, html, isCalm, tell } from "./kit.js";
import { settled } from "./settling.js";

const LINES = ".st-key-lines .tv-document > *";
const KEYS = {
  ArrowRight: "on",
  PageDown: "on",
  " ": "on",
  ArrowLeft: "back",
  PageUp: "back",
  Escape: "leave",
  ArrowDown: "down",
  ArrowUp: "up",
};
const SKIPS = { ArrowRight: "next", ArrowLeft: "previous" };
// A clicker's button for a blank screen sends one of the last two.
const LETTERS = { f: "full", a: "ask", b: "ask", ".": "ask" };
const TYPED_INTO = "textarea, select, input:not([type=range], [type=checkbox], [type=radio])";
const PRESSED = "button, a, input, summary, [role=button], [role=tab]";
const MOVED_BY_ARROWS = "input, g.node, .picture, [role=slider], [role=tab]";
const PATIENCE_MS = 10_000;

// These outlast a change of page, which makes a new deck.
let deck;
let waiting; // the serial number of what the server is yet to answer
let isTabbedTo = false;
const queue = [];

const main = () => document.querySelector("[data-testid=stMain]");
const motion = () => (isCalm() ? "instant" : "smooth");
const lineStyle = document.head.appendChild(html("style"));

function press(name) {
  queue.push(name);
  while (queue.length && !waiting) deck.take(queue.shift());
}

function resume(serial) {
  if (waiting !== serial) return;
  waiting = undefined;
  while (queue.length && !waiting && deck.element.isConnected) deck.take(queue.shift());
  if (!deck.element.isConnected) queue.length = 0;
}

// A control that was only clicked leaves the keys to the clicker.
function isForControl({ key }, target) {
  if (key.startsWith("Page")) return false;
  if (target.matches(TYPED_INTO)) return true;
  return isTabbedTo && target.matches(key === " " ? PRESSED : key.startsWith("Arrow") ? MOVED_BY_ARROWS : ":not(*)");
}

addEventListener("pointerdown", () => (isTabbedTo = false), { capture: true });
addEventListener(
  "keydown",
  (event) => {
    isTabbedTo ||= event.key === "Tab";
    const name = (event.shiftKey && SKIPS[event.key]) || (KEYS[event.key] ?? LETTERS[event.key?.toLowerCase()]);
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    if (!name || !isPlain || !deck?.element.isConnected || isForControl(event, event.composedPath()[0])) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) press(name);
  },
  { capture: true },
);

function heightLeft(element) {
  if (!deck.element.isConnected || innerWidth <= 640) return undefined;
  const top = element.getBoundingClientRect().top + main().scrollTop;
  const left = Math.floor(deck.element.getBoundingClientRect().top - top - 6);
  return left > innerHeight / 4 ? left : undefined;
}

// A table shrinks until it is seen whole, but not below 12 px.
function fit(table) {
  const { width, height } = table.getBoundingClientRect();
  const now = Number(table.style.zoom || 1);
  const room = table.closest(".st-key-lines") ? undefined : heightLeft(table);
  const fitting = now * Math.min(table.parentNode.clientWidth / width, (room ?? Infinity) / height);
  const zoom = clamp(fitting, Math.min(1, 12 / parseFloat(getComputedStyle(table).fontSize)), 1);
  if (width && (zoom < now - 0.005 || zoom > now + 0.04)) table.style.zoom = zoom;
}

function measure() {
  if (!deck) return;
  const { style } = document.documentElement;
  const size = parseFloat(getComputedStyle(document.documentElement).fontSize);
  deck.element.isConnected ? style.setProperty("--zoom", size / 15) : style.removeProperty("--zoom");
  tell("layout", heightLeft);
  for (const table of main().querySelectorAll(".tv-grid table"))
    deck.element.isConnected ? fit(table) : (table.style.zoom = "");
  const beside = document.querySelector(".st-key-beside");
  if (beside) style.setProperty("--beside-height", `${heightFor(beside, innerHeight)}px`);
}

const layout = new ResizeObserver(() => requestAnimationFrame(measure));
addEventListener("resize", measure);

class Deck {
  constructor(parent) {
    const button = (name) => html("button", { "data-repeats": "", onclick: () => press(name) });
    this.buttons = Object.fromEntries(["ask", "full", "leave", "back", "on"].map((name) => [name, button(name)]));
    const { ask, full, leave, back, on } = this.buttons;
    this.place = html("output");
    this.element = parent.appendChild(html("div", { class: "view" }, ask, full, leave, back, this.place, on));
    deck = this;
    layout.observe(document.querySelector("[data-testid=stMainBlockContainer]"));
  }

  update({ view, answered, place, canAsk, isAsking, words }) {
    const { ask, back, on } = this.buttons;
    for (const [name, button] of Object.entries(this.buttons)) button.textContent = button.ariaLabel = words[name];
    [back.title, on.title, back.textContent, on.textContent] = [words.back, words.on, "‹", "›"];
    [ask.hidden, ask.ariaPressed, this.place.textContent] = [!canAsk, isAsking, place];
    if (JSON.stringify(view) !== this.view) this.showLines(1);
    this.view = JSON.stringify(view);
    settled().then(() => (measure(), resume(answered)));
  }

  showLines(count) {
    this.lines = count;
    lineStyle.textContent = `:root:has(.st-key-deck) ${LINES}:nth-child(n + ${count + 1}) { display: none; }`;
    const last = document.querySelectorAll(LINES)[count - 1];
    if (count > 1) last?.scrollIntoView({ block: "nearest", behavior: motion() });
  }

  // Returns whether the page had somewhere to go.
  turn(by) {
    const count = this.lines + by;
    if (count >= 1 && count <= document.querySelectorAll(LINES).length) return this.showLines(count) ?? true;
    const turn = { by, isTaken: false };
    tell("turn", turn);
    return turn.isTaken;
  }

  take(name) {
    if (name === "down" || name === "up")
      return main().scrollBy({ top: innerHeight * (name === "up" ? -0.6 : 0.6), behavior: motion() });
    if (name === "full")
      return document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
    if ((name === "on" && this.turn(1)) || (name === "back" && this.turn(-1))) return;
    if (name === "ask" && this.buttons.ask.hidden) return;
    if (name === "leave" && document.fullscreenElement) document.exitFullscreen();
    main().scrollTop = 0;
    const serial = Date.now();
    if (name !== "leave") waiting = serial;
    setTimeout(resume, PATIENCE_MS, serial);
    this.send({ do: name, serial });
  }
}

export default component(Deck);
