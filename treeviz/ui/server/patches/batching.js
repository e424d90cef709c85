// A quick run is drawn in one go. Streamlit sends each element apart, and builds the whole page anew after every few.

const MOST_HELD_MS = 250; // after which a slow run shows what it has
// The first byte of a request for a run, the message which says that a run is over, and the end of the one before it
// if another run follows at once.
const [ASKS_FOR_RUN, OVER, GOES_ON] = [90, "74,0", "48,2"];
const gatherers = new WeakMap();

class Gatherer {
  constructor(socket) {
    this.socket = socket;
    socket.addEventListener("message", (event) => event.isTrusted && this.held && this.take(event), { capture: true });
    socket.addEventListener("close", () => this.release(), { capture: true });
  }

  hold() {
    if (this.held) return;
    const markSlow = (isSlow) => document.documentElement.toggleAttribute("data-slow", isSlow);
    markSlow(false);
    [this.held, this.deadline] = [[], setTimeout(() => (this.release(), markSlow(true)), MOST_HELD_MS)];
  }

  take(event) {
    event.stopImmediatePropagation();
    this.held.push(event.data);
    const [before, last] = [-2, -1].map((place) => new Uint8Array(this.held.at(place)?.slice(-2)).join());
    if (event.data.byteLength === 2 && last === OVER && before !== GOES_ON) this.release();
  }

  release() {
    const messages = this.held ?? [];
    this.held = undefined;
    clearTimeout(this.deadline);
    for (const data of messages) this.socket.dispatchEvent(new MessageEvent("message", { data }));
  }
}

// Streamlit keeps its socket to itself, until it sends on it.
const sendOnSocket = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) {
  if (!gatherers.has(this)) gatherers.set(this, new Gatherer(this));
  if (message[0] === ASKS_FOR_RUN) gatherers.get(this).hold();
  sendOnSocket.call(this, message);
};
