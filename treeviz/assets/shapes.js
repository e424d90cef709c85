// The outline of a dot, as a path that starts from its centre.

const around = (corners, reach) =>
  Array.from({ length: corners }, (_, k) =>
    [Math.sin((2 * Math.PI * k) / corners), -Math.cos((2 * Math.PI * k) / corners)].map((v) => v * reach(k)),
  );
const ARM = [
  [-0.4, -1.2],
  [0.4, -1.2],
  [0.4, -0.4],
];
const CORNERS = {
  square: [
    [-0.9, -0.9],
    [0.9, -0.9],
    [0.9, 0.9],
    [-0.9, 0.9],
  ],
  "triangle-up": around(3, () => 1.35),
  "triangle-down": around(3, () => -1.35),
  diamond: around(4, () => 1.3),
  star: around(10, (k) => (k % 2 ? 0.65 : 1.45)),
  cross: [([x, y]) => [x, y], ([x, y]) => [-y, x], ([x, y]) => [-x, -y], ([x, y]) => [y, -x]].flatMap((turn) =>
    ARM.map(turn),
  ),
};

export function outline(shape, radius) {
  const corners = CORNERS[shape];
  if (!corners)
    return `m${-radius} 0a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0z`;
  const steps = corners.map((corner, k) =>
    corner.map((value, axis) => (radius * (value - (corners[k - 1]?.[axis] ?? 0))).toFixed(2)),
  );
  return `m${steps.join(" ")}z`;
}
