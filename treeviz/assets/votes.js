// This component shows the classroom's votes as bars that grow, beside the invitation to vote.
import { invite } from "./invitation.js";
import { html } from "./kit.js";

/** @import { FrontendRendererArgs } from "@streamlit/component-v2-lib" */
/** @import { VotesData } from "./component_data.js" */

const MIN_SCALE = 5; // votes for a whole bar, so that the first vote does not fill one

/** @param {FrontendRendererArgs<{}, VotesData>} component */
export default function ({ parentElement, data }) {
  const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (parentElement.querySelector(selector));
  const [invitation, list] = [find(".invitation"), find("ol")];
  invite(invitation, data.invitation);
  invitation.onclick = () => invitation.classList.toggle("is-large");
  find(".caption").textContent = data.caption;

  // The lines are kept, so that each bar moves from the length that it had.
  while (list.children.length > data.bars.length) list.lastElementChild?.remove();
  while (list.children.length < data.bars.length) list.append(html("li", {}, html("span"), html("b")));
  const scale = Math.max(MIN_SCALE, ...data.bars.map((bar) => bar.votes));
  for (const [place, { name, votes, isWinner }] of data.bars.entries()) {
    const line = /** @type {HTMLElement} */ (list.children[place]);
    line.classList.toggle("is-winner", isWinner);
    line.style.setProperty("--share", String(votes / scale));
    line.children[0].textContent = isWinner ? `✓ ${name}` : name;
    line.children[1].textContent = String(votes);
  }
}
