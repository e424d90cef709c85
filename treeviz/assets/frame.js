// This component draws nothing. It reveals a new page once its layout is final, and helps with tabs and the keyboard.
import { isCalm, isUnseen, painted } from "./kit.js";

/** @import { FrontendRendererArgs } from "@streamlit/component-v2-lib" */
/** @import { FrameData } from "./component_data.js" */

// Elements arrive in order. So once the headline is there, or a sign of work in its place, so is everything above it.
const HEADLINE = ".tv-lead, [role=progressbar], [data-testid=stSpinner]";
const PLACEHOLDER = "[data-testid=stSkeleton], [data-testid^=stBidiComponent]:not([data-drawn])";
const LEAST_PANEL = 80; // the pixels of a tab's body that must be in the window for it to be noticed
const root = document.documentElement;

const isStyled = () => getComputedStyle(root).getPropertyValue("--styled") !== "";
const isInPlace = () => document.querySelector(HEADLINE) !== null && document.querySelector(PLACEHOLDER) === null;

/** End the invisibility of opening.css, without which the page would move under the pointer as each part arrives. */
async function reveal() {
  do await painted();
  while (!isStyled() || (isUnseen() && !isInPlace()));
  await painted(); // Some components measure their space only after they are drawn.
  root.toggleAttribute("data-opened", true);
}

/**
 * Move the focus between an open menu and its button. Streamlit puts the menu at the end of the page, so Tab would
 * pass every other control first.
 * @param {KeyboardEvent} event
 */
function tabIntoMenu(event) {
  if (event.key !== "Tab") return;
  const opener = document.querySelector("[data-testid=stPopoverButton][aria-expanded=true]");
  const first = document.querySelector("[data-testid=stPopoverBody] :is(button, input, textarea):enabled");
  const [from, to] = event.shiftKey ? [first, opener] : [opener, first];
  if (event.target !== from || !(to instanceof HTMLElement)) return;
  event.preventDefault();
  to.focus();
}

/**
 * Press the button beside a student's answer when they press Enter. Streamlit cannot tell Enter from leaving the box.
 * @param {KeyboardEvent} event
 */
function checkOnEnter({ key, isComposing, target }) {
  const line = target instanceof HTMLInputElement && target.closest(".st-key-checked");
  if (line && key === "Enter" && !isComposing) line.querySelector("button")?.click();
}

/**
 * Scroll to a tab that is clicked at the foot of the window, where its body would open unseen.
 * @param {MouseEvent} event
 */
function showTabsBody({ target }) {
  const tab = target instanceof Element && target.closest("[data-testid=stMain] [role=tab]");
  if (tab && tab.getBoundingClientRect().bottom + LEAST_PANEL > innerHeight)
    tab.scrollIntoView({ block: "center", behavior: isCalm() ? "instant" : "smooth" });
}

reveal();
addEventListener("click", showTabsBody, { capture: true }); // A tab keeps its click from bubbling.
addEventListener("keydown", tabIntoMenu);
addEventListener("keydown", checkOnEnter); // This comes after the box has sent its text, and one run takes both.

/** @param {FrontendRendererArgs<{}, FrameData>} component */
export default function ({ data }) {
  root.style.setProperty("--settings", JSON.stringify(data.sidebarTitle));
}
