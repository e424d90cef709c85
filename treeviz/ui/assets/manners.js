// Mends two habits of the page as a whole. This module is loaded once.

// A double click acts once. Its second click is dropped wherever it lands, since the first may have moved the buttons.
const REPEATABLE = "[data-do=in], [data-do=out], [data-testid^=stNumberInputStep]";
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

// A change of page enters the history twice, first without the view. Back would seem to do nothing at that entry.
const push = history.pushState.bind(history);
history.pushState = (state, title, address) => {
  const fillsIn = !location.search && new URL(address, location.href).pathname === location.pathname;
  return fillsIn ? history.replaceState(state, title, address) : push(state, title, address);
};

export default function () {}
