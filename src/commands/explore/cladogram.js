/* exported CONFLICT_INK, cladogram, widestLabel */
/* global addShape */

const CONFLICT_INK = "#b34700";
const CLADOGRAM_ROW = 17;
/** The bounds on a step's length in pixels. A tree that does not fit at the least one scrolls. */
const [LEAST_STEP, MOST_STEP] = [3, 36];

const labelRuler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

/**
 * @param {DrawnNode[]} nodes
 * @returns {number} in pixels
 */
function widestLabel(nodes) {
  return nodes.reduce((most, { label = "", text }) => {
    labelRuler.font = `${text?.["font-weight"] ?? 400} 12px sans-serif`;
    return Math.max(most, Math.ceil(labelRuler.measureText(label).width));
  }, 0);
}

/**
 * Draws a tree without lengths, with its tips in line.
 * @param {DrawnNode[]} nodes
 * @param {number} room the width to fit, in pixels
 * @returns {Cladogram}
 */
function cladogram(nodes, room) {
  let rows = 0;
  const y = nodes.map(({ label }) => (label === undefined ? NaN : 14 + CLADOGRAM_ROW * rows++));
  const [top, bottom] = [[...y], [...y]];
  const heights = nodes.map(() => 0);
  for (let i = nodes.length - 1; i >= 0; --i) {
    const { parent, steps = 1 } = nodes[i];
    y[i] = (top[i] + bottom[i]) / 2;
    if (parent < 0) break;
    top[parent] = y[i];
    if (isNaN(bottom[parent])) bottom[parent] = y[i];
    heights[parent] = Math.max(heights[parent], heights[i] + steps);
  }
  const margins = widestLabel(nodes) + 26;
  const step = Math.max(LEAST_STEP, Math.min(MOST_STEP, (room - margins) / heights[0]));
  const x = heights.map((own) => Math.round(14 + step * (heights[0] - own)));
  const [width, height] = [Math.floor(margins + step * heights[0]), CLADOGRAM_ROW * rows + 11];
  const style = { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "sans-serif" };
  const picture = addShape(document.createElement("div"), "svg", { ...style, "font-size": 12 });
  const ink = { fill: "none", stroke: "#39424b" };
  nodes.forEach(({ parent, label, edge, bar, text }, i) => {
    if (parent >= 0)
      addShape(picture, "path", { ...ink, ...edge, d: `M${x[parent]} ${y[i]}H${x[i]}` });
    if (label === undefined) {
      addShape(picture, "path", { ...ink, ...bar, d: `M${x[i]} ${top[i]}V${bottom[i]}` });
    } else {
      addShape(picture, "text", { x: x[i] + 5, y: y[i] + 4, fill: "#1d2329", ...text }, label);
    }
  });
  return { picture, x, y };
}
