// What the components share: making elements, telling each other things, and being mounted.

export const TAP_SLOP = 5; // A press that moves by more pixels than this is a drag.

export const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
export const painted = () => new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
// Whether opening.css still hides the page.
export const isUnseen = () => document.getAnimations().some(({ animationName }) => animationName === "tv-unseen");

function dressed(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.filter((child) => child != null));
  return element;
}

// Strings among the children become text, never markup.
export const html = (tag, attributes = {}, ...children) => dressed(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  dressed(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Components tell each other by events on the window. The last word is kept for one that is mounted later.
export function tell(topic, detail) {
  (window.treevizTold ??= {})[topic] = detail;
  dispatchEvent(new CustomEvent(`treeviz:${topic}`, { detail }));
}

export const lastTold = (topic) => window.treevizTold?.[topic];

// For a change that is to be told to the outbox as "typed".
export const nextSerial = (confirmed) => Math.max(lastTold("typed")?.at(-1).serial ?? 0, confirmed) + 1;

// For as long as its owner is on the page.
export function listen(owner, type, listener) {
  const hear = (event) => (owner.isConnected ? listener(event) : removeEventListener(type, hear));
  addEventListener(type, hear);
}

export const hear = (owner, topic, listener) => listen(owner, `treeviz:${topic}`, ({ detail }) => listener(detail));

// While presenting, an element takes the height that is left on the first screen.
export const heightFor = (element, usual) => lastTold("layout")?.(element) ?? usual;

// The pixels from an element's top to the foot of the first screen. `onChange` is called when they may have changed.
export class SpaceBelow {
  constructor(element, onChange) {
    this.element = element;
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => element.isConnected && this.check(onChange)));
  }

  check(onChange) {
    const [pixels, width] = [this.pixels, this.element.clientWidth];
    if (pixels === this.known?.pixels && width === this.known.width) return;
    this.known = { pixels, width };
    onChange();
  }

  get pixels() {
    const MARGIN = 10;
    let top = this.element.getBoundingClientRect().top;
    for (let above = this.element; (above = above.parentElement ?? above.getRootNode().host); ) {
      top += above.scrollTop;
      if (!this.known) this.observer.observe(above);
    }
    return Math.floor(innerHeight - top - MARGIN);
  }
}

// Calls `paint` on each frame with how far the motion has come, from 0 to 1. Returns the way to stop it.
export function animate(paint, milliseconds, eased = (share) => 1 - (1 - share) ** 2) {
  if (isCalm()) return void paint(1);
  const start = performance.now();
  let request;
  const next = () => {
    const done = Math.min(1, (performance.now() - start) / milliseconds);
    if (done < 1) request = requestAnimationFrame(next);
    paint(eased(done));
  };
  next();
  return () => cancelAnimationFrame(request);
}

// Chromium ends a quick drag with a fling even where nothing may scroll, and the next tap would only stop that fling.
export function preventFling(press) {
  if (press.pointerType === "mouse") return;
  const stop = new AbortController();
  const hasMoved = ({ clientX, clientY }) => Math.hypot(clientX - press.clientX, clientY - press.clientY) > TAP_SLOP;
  const claim = (event) => event.cancelable && [...event.touches].some(hasMoved) && event.preventDefault();
  press.target.addEventListener("touchmove", claim, { passive: false, signal: stop.signal });
  for (const type of ["touchend", "touchcancel"]) press.target.addEventListener(type, () => stop.abort(), stop);
}

// Follows one pointer from its press to its release. `end` is told whether it was cancelled.
export function follow(press, move, end) {
  const target = press.currentTarget;
  target.setPointerCapture(press.pointerId);
  preventFling(press);
  const isOwn = (event) => event.pointerId === press.pointerId;
  const stop = new AbortController();
  target.addEventListener("pointermove", (event) => isOwn(event) && move(event), stop);
  for (const type of ["pointerup", "pointercancel"])
    target.addEventListener(type, (event) => isOwn(event) && (stop.abort(), end(type === "pointercancel")), stop);
}

// Values that a view has sent and not yet had back. The answer to one must not undo those sent after it.
export class Unanswered {
  values = [];

  add(value) {
    this.values.push(JSON.stringify(value));
  }

  isOvertaken(answer) {
    const place = this.values.indexOf(JSON.stringify(answer));
    this.values = place < 0 ? [] : this.values.slice(place + 1);
    return this.values.length > 0;
  }
}

// A view is made once for each place on the page, and updated when its data have changed.
export function component(View) {
  const views = new WeakMap();
  return ({ parentElement, data, setTriggerValue }) => {
    if (!views.has(parentElement)) views.set(parentElement, new View(parentElement));
    const view = views.get(parentElement);
    view.send = (action) => setTriggerValue("action", action);
    view.update(data);
  };
}
