// This component shows a row's waterfall, as the server has written it, and reports the bar that is pressed.

/** @import { FrontendRendererArgs } from "@streamlit/component-v2-lib" */
/** @import { WaterfallData } from "./component_data.js" */

/** @param {FrontendRendererArgs<{ action: number }, WaterfallData>} component */
export default function ({ parentElement, data, setTriggerValue }) {
  const box = /** @type {HTMLElement} */ (parentElement.querySelector(".tv-bars"));
  const focused = box.querySelector(":focus")?.getAttribute("data-key");
  box.innerHTML = data.markup;
  for (const button of box.querySelectorAll("button")) {
    button.onclick = () => setTriggerValue("action", Number(button.dataset.key));
    if (button.dataset.key === focused) button.focus({ preventScroll: true });
  }
}
