// A quick run is drawn in one go. Streamlit sends each element apart, and builds the whole page anew after every few.

const MOST_HELD_MS = 200; // after which a slow run shows what it has
// The messages that say whether the script is running, as bytes.
const [BEGUN, OVER] = ["74,2,16,1", "74,0"];
const gathering = new WeakSet();

function gather(socket) {
  let held, deadline;
  function release() {
    const events = held ?? [];
    held = undefined;
    clearTimeout(deadline);
    for (const { data } of events) socket.dispatchEvent(new MessageEvent("message", { data }));
  }
  function take(event) {
    if (!event.isTrusted) return;
    const status = event.data.byteLength <= 4 && new Uint8Array(event.data).join();
    if (held) {
      event.stopImmediatePropagation();
      held.push(event);
      if (status === OVER) release();
    } else if (status === BEGUN) [held, deadline] = [[], setTimeout(release, MOST_HELD_MS)];
  }
  socket.addEventListener("message", take, { capture: true });
  socket.addEventListener("close", release, { capture: true });
  gathering.add(socket);
}

// Streamlit keeps its socket to itself, until it sends on it.
const sendOnSocket = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) {
  if (!gathering.has(this)) gather(this);
  sendOnSocket.call(this, message);
};
