// A download as the browser paints it: a preview or, where the server lacks a font, a button that saves the PNG.
import { html } from "./kit.js";

const asAddress = (svg) => `data:image/svg+xml,${encodeURIComponent(svg)}`;

async function save({ svg, scale, name }) {
  const image = html("img", { src: asAddress(svg) });
  await image.decode();
  const [width, height] = [image.width, image.height].map((pixels) => Math.round(pixels * 0.75 * scale)); // 0.75 pt a pixel
  const canvas = html("canvas", { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  html("a", { href: canvas.toDataURL(), download: name }).click();
}

function offer(button, data, setTriggerValue) {
  button.hidden = false;
  button.querySelector("span").textContent = data.title;
  button.onclick = () => setTriggerValue("asked", (button.awaited = Date.now()));
  if (button.awaited !== data.answered) return;
  button.awaited = undefined;
  save(data);
}

// A page is laid out as in a laptop's window, and then made small.
function framed(page, preview) {
  const frame = html("iframe", { srcdoc: page, sandbox: "allow-scripts", inert: "" });
  const fit = () => frame.style.setProperty("--scale", preview.clientWidth / frame.offsetWidth);
  new ResizeObserver(fit).observe(frame);
  return frame;
}

function show(preview, { label, svg, page, text }) {
  Object.assign(preview, { hidden: false, ariaLabel: label });
  if (preview.shown === (svg ?? page ?? text)) return;
  preview.shown = svg ?? page ?? text;
  preview.replaceChildren(
    svg ? html("img", { src: asAddress(svg), alt: "" }) : page ? framed(page, preview) : html("pre", {}, text),
  );
}

export default function ({ parentElement, data, setTriggerValue }) {
  if (data.name) offer(parentElement.querySelector("button"), data, setTriggerValue);
  else show(parentElement.querySelector(".preview"), data);
}
