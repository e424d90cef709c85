// A Plotly chart. It stays mounted while its figure changes, and is drawn only after the rest of the page.
import { SpaceBelow, component, html, isUnseen, painted } from "./kit.js";

const OUT_OF_SIGHT_MS = 500; // for which a chart below the fold waits, since the next click may replace it
const [LOWEST, HIGHEST] = [110, 340]; // pixels, of a chart that fills the window
let plotly;

async function load(link) {
  do await painted();
  while (isUnseen()); // since starting Plotly would hold the page back for up to a second
  const src = new URL(link, document.baseURI);
  await new Promise((onload, onerror) => document.head.append(html("script", { src, onload, onerror })));
  return window.Plotly;
}

// A presentation has larger type. Plotly must be told, since it makes room for text by the sizes in the figure.
function enlarged(figure) {
  const zoom = Math.max(1, parseFloat(getComputedStyle(document.documentElement).fontSize) / 16);
  const scaled = (name, value) => (name.endsWith("font") ? { ...value, size: value.size * zoom } : value);
  return JSON.parse(JSON.stringify(figure), scaled);
}

export class Chart {
  constructor(parent) {
    this.box = parent.querySelector(".tv-chart");
    new ResizeObserver(() => this.data && this.box.clientWidth !== this.width && this.drawSoon()).observe(this.box);
    this.space = new SpaceBelow(this.box, () => this.size() && this.drawSoon());
  }

  update(data, isAtOnce = false) {
    this.data = data;
    this.size();
    const isInSight = this.box.getBoundingClientRect().top < innerHeight;
    if (isAtOnce && isInSight && this.box.data) this.draw(window.Plotly);
    else this.drawSoon();
  }

  // Returns whether the height has changed.
  size() {
    const [before, space] = [this.height, this.data.fillsWindow ? this.space.pixels : 0];
    this.height = space >= LOWEST ? Math.min(space, Math.max(HIGHEST, this.data.layout.height)) : this.data.layout.height;
    this.box.style.height = `${this.height}px`;
    return this.height !== before;
  }

  async drawSoon() {
    const turn = (this.turn = Symbol());
    this.box.ariaBusy = true;
    plotly ??= load(this.data.plotly).catch(() => (plotly = undefined)); // the next chart tries again
    const [Plotly] = await Promise.all([plotly, painted()]);
    if (this.box.getBoundingClientRect().top > innerHeight) await new Promise((go) => setTimeout(go, OUT_OF_SIGHT_MS));
    if (Plotly && turn === this.turn && this.box.clientWidth) await this.draw(Plotly);
  }

  async draw(Plotly) {
    const [{ data, layout, isClickable }, isNew] = [enlarged(this.data), !this.box.data];
    [this.width, this.turn] = [this.box.clientWidth, null];
    const size = { width: this.width, height: this.height };
    const font = { ...layout.font, family: getComputedStyle(this.box).fontFamily };
    await Plotly.react(this.box, data, { ...layout, font, ...size }, { displayModeBar: false });
    if (isNew && isClickable) this.box.on("plotly_click", ({ points }) => this.send(points[0].x));
    this.box.ariaBusy = false;
  }
}

export default component(Chart);
