// A button that saves the picture as a PNG, painted with the browser's fonts.

async function save({ svg, scale, name }) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const [width, height] = [image.width, image.height].map((pixels) => Math.round(pixels * 0.75 * scale)); // 0.75 pt a pixel
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: name }).click();
}

export default function ({ parentElement, data }) {
  parentElement.querySelector("span").textContent = data.title;
  parentElement.querySelector("button").onclick = () => save(data);
}
