// This component shows a share's QR code, and the address and the code for those who type them.
import { html } from "./kit.js";

/** @import { FrontendRendererArgs } from "@streamlit/component-v2-lib" */
/** @import { InvitationData } from "./component_data.js" */

/**
 * Fill an element with an invitation, unless it shows this one already.
 * @param {HTMLElement} element
 * @param {InvitationData} data
 */
export function invite(element, { qrCode, address, code, beforeAddress, beforeCode, qrTitle }) {
  const shown = qrCode + beforeAddress;
  if (element.dataset.shown === shown) return;
  element.dataset.shown = shown;
  const words = html(
    "p",
    {},
    html("span", {}, beforeAddress),
    html("b", { class: "address" }, address),
    html("span", {}, beforeCode),
    html("b", { class: "code" }, code),
  );
  element.replaceChildren(html("img", { src: qrCode, alt: qrTitle }), words);
}

/** @param {FrontendRendererArgs<{}, InvitationData>} component */
export default function ({ parentElement, data }) {
  invite(/** @type {HTMLElement} */ (parentElement.querySelector(".invitation")), data);
}
