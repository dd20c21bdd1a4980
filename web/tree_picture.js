/* exported CONFLICT_INK, addShape, drawTree, widestLabel */

// The drawing of every tree that a page lays out itself, because the reader chooses, folds or zooms
// it. It keeps to the look of the program's own figures; see src/present/tree_drawing.hpp.

const SVG = "http://www.w3.org/2000/svg";
const CONFLICT_INK = "#b34700";
const TREE_FONT = "Arial, Helvetica, sans-serif";
const TREE_INK = { fill: "none", stroke: "#39424b" };
/** The bounds on a cladogram's step in pixels. A tree that does not fit at the least scrolls. */
const [LEAST_STEP, MOST_STEP] = [3, 60];
/** Long names make a tree scroll rather than leave it less than this width. */
const LEAST_SPAN = 160;
const [LEAST_FONT, NOTE_FONT] = [5, 9];

const labelRuler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Look} attributes
 * @param {string} [text]
 * @returns {SVGElement}
 */
function addShape(parent, tag, attributes, text = "") {
  const shape = parent.appendChild(document.createElementNS(SVG, tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  shape.textContent = text;
  return shape;
}

/**
 * @param {DrawnNode[]} nodes
 * @param {number} [font]
 * @returns {number} in pixels
 */
function widestLabel(nodes, font = 12) {
  return nodes.reduce((most, { label = "", text }) => {
    labelRuler.font = `${text?.["font-weight"] ?? 400} ${font}px ${TREE_FONT}`;
    return Math.max(most, Math.ceil(labelRuler.measureText(label).width));
  }, 0);
}

/**
 * Depths are from the root: by lengths if all are known, and otherwise in steps.
 * @param {DrawnNode[]} nodes
 * @returns {TreeLayout}
 */
function layOutTree(nodes) {
  let rows = 0;
  const row = nodes.map(({ label }) => (label === undefined ? NaN : rows++));
  const [top, bottom] = [[...row], [...row]];
  const levels = nodes.map(() => 0);
  for (let i = nodes.length - 1; i >= 0; --i) {
    const { parent, steps = 1 } = nodes[i];
    row[i] = (top[i] + bottom[i]) / 2;
    if (parent < 0) break;
    top[parent] = row[i];
    if (isNaN(bottom[parent])) bottom[parent] = row[i];
    levels[parent] = Math.max(levels[parent], levels[i] + steps);
  }
  const depth = [0];
  for (const { parent, length = NaN } of nodes.slice(1))
    depth.push(depth[parent] + Math.max(length, 0));
  const reach = depth.reduce((a, b) => Math.max(a, b));
  const down = { rows, row, top, bottom };
  if (reach > 0) return { ...down, depth, reach, hasLengths: true };
  const inLine = levels.map((level) => levels[0] - level);
  return { ...down, depth: inLine, reach: levels[0] || 1, hasLengths: false };
}

/**
 * @param {number} most
 * @returns {number} the largest of 1, 2 or 5 times a power of ten that is no more
 */
function roundStep(most) {
  const power = 10 ** Math.floor(Math.log10(most));
  return Number((([5, 2].find((times) => times * power <= most) ?? 1) * power).toPrecision(1));
}

/**
 * @param {SVGElement} picture
 * @param {number} oldest the age at the left end
 * @param {(age: number) => number} at the place of an age
 * @param {number} y
 */
function addTimeAxis(picture, oldest, at, y) {
  const axis = addShape(picture, "g", { class: "time-axis", "text-anchor": "middle" });
  const step = roundStep((oldest * Math.max(130, (at(0) - at(oldest)) / 4)) / (at(0) - at(oldest)));
  addShape(axis, "path", { ...TREE_INK, d: `M${at(oldest)} ${y}H${at(0)}` });
  for (let i = 0; i * step <= oldest; ++i) {
    const x = at(i * step);
    addShape(axis, "path", { stroke: "#e6eaed", d: `M${x} 4V${y}` });
    addShape(axis, "path", { ...TREE_INK, d: `M${x} ${y}v4` });
    const age = String(Number((i * step).toPrecision(6)));
    addShape(axis, "text", { x, y: y + 15, "font-size": 11 }, age);
  }
  const middle = { x: at(oldest / 2), y: y + 30, "font-size": 11 };
  addShape(axis, "text", middle, "Time before the youngest tip");
}

/**
 * Writes each node's note above or below the end of its branch, unless other text is there.
 * @param {TreePicture} drawn
 * @param {DrawnNode[]} nodes
 */
function addNotes({ picture, x, y }, nodes) {
  /** @type {{left: number, right: number, middle: number}[]} */
  const taken = [];
  labelRuler.font = `${NOTE_FONT}px ${TREE_FONT}`;
  // Notes with a look of their own matter most, and so choose first.
  for (const isMarked of [true, false]) {
    nodes.forEach(({ note, noteLook }, i) => {
      if (!note || Boolean(noteLook) !== isMarked) return;
      const right = Math.max(x[i] - 4, labelRuler.measureText(note).width);
      const left = right - labelRuler.measureText(note).width;
      const middle = [y[i] - 6, y[i] + 7].find((own) =>
        taken.every(
          (box) => Math.abs(box.middle - own) > NOTE_FONT || box.right < left || right < box.left
        )
      );
      if (middle === undefined) return;
      taken.push({ left, right, middle });
      const look = { "text-anchor": "end", "font-size": NOTE_FONT, fill: "#56606a", ...noteLook };
      addShape(picture, "text", { x: right, y: middle + 3, ...look }, note);
    });
  }
}

/**
 * Draws a time tree with an axis, a tree with a scale bar, or one without lengths.
 * @param {DrawnNode[]} nodes
 * @param {number} room the width to fit, in pixels
 * @param {{row?: number, dated?: boolean}} [how] `row` is the height of each
 * @returns {TreePicture}
 */
function drawTree(nodes, room, how = {}) {
  const { row = 17, dated = false } = how;
  const layout = layOutTree(nodes);
  const { reach, hasLengths } = layout;
  const hasAxis = dated && hasLengths;
  const oldest = nodes.reduce((most, { interval = [0, 0] }) => Math.max(most, interval[1]), reach);
  const font = Math.min(12, row - 1);
  const hasText = font >= LEAST_FONT;
  const margins = (hasText ? widestLabel(nodes, font) : 0) + 26;
  const unit = hasLengths
    ? Math.max(room - margins, LEAST_SPAN) / oldest
    : Math.max(LEAST_STEP, Math.min(MOST_STEP, (room - margins) / reach));
  /** @type {(age: number) => number} */
  const across = (age) => Math.round(10 * (14 + unit * (oldest - age))) / 10;
  /** @type {(place: number) => number} */
  const down = (place) => Math.round(10 * (6 + (place + 0.5) * row)) / 10;
  const [x, y] = [layout.depth.map((depth) => across(reach - depth)), layout.row.map(down)];
  const foot = Math.ceil(layout.rows * row + 11);
  const width = Math.floor(margins + unit * oldest);
  const height = foot + (hasAxis ? 36 : hasLengths ? 18 : 0);
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  const lettering = { "font-family": TREE_FONT, "font-size": font };
  const picture = addShape(document.createElement("div"), "svg", { ...size, ...lettering });

  if (hasAxis) addTimeAxis(picture, oldest, across, foot);
  const bar = { class: "interval", stroke: "#5b8db8", "stroke-opacity": 0.35 };
  const ink = { ...TREE_INK, "stroke-width": row < 3 ? 0.5 : 1 };
  nodes.forEach(({ parent, label, interval, edge, fork, text }, i) => {
    if (hasAxis && interval) {
      const d = `M${across(interval[1])} ${y[i]}H${across(interval[0])}`;
      addShape(picture, "path", { ...bar, "stroke-width": Math.min(5, row / 2), d });
    }
    if (parent >= 0)
      addShape(picture, "path", { ...ink, ...edge, d: `M${x[parent]} ${y[i]}H${x[i]}` });
    if (label === undefined) {
      const d = `M${x[i]} ${down(layout.top[i])}V${down(layout.bottom[i])}`;
      addShape(picture, "path", { ...ink, ...fork, d });
    } else if (hasText) {
      const place = { x: x[i] + 5, y: y[i] + font / 3 };
      addShape(picture, "text", { ...place, fill: "#1d2329", ...text }, label);
    }
  });
  if (hasLengths && !hasAxis) {
    const length = roundStep(reach / 3);
    const end = across(reach - length);
    addShape(picture, "path", { ...TREE_INK, d: `M${x[0]} ${foot + 8}H${end}` });
    addShape(picture, "text", { x: end + 4, y: foot + 12, "font-size": 11 }, String(length));
  }
  const drawn = { picture, x, y, hasText };
  if (hasText) addNotes(drawn, nodes);
  return drawn;
}
