// Typed cells and drawn points wait here, and are sent again until the server has confirmed them. Every page has the outbox, so a cell
// arrives even if the click that ended it also left the page. This module is loaded once.

const RESEND_MS = 1000;
let waiting = [];
let send;

const post = () => waiting.length && send(waiting);
setInterval(post, RESEND_MS);
addEventListener("treeviz:typed", ({ detail }) => {
  waiting = [...waiting, ...detail];
  post();
});

export default function ({ data, setTriggerValue }) {
  waiting = waiting.filter(({ serial }) => serial > data.confirmed);
  send = (changes) => setTriggerValue("changes", changes);
}
