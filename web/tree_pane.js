/* exported TreePane, addShape */
/* global addButton, element, leavesBelow, nodesToNewick, save, toTsv */

const SVG = "http://www.w3.org/2000/svg";
const LEGIBLE_ROW = 15;
const FITTED_HEIGHT = 440;

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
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
 * Across from 0 to 1, by lengths if all are known; down in rows.
 * @param {TreeNode[]} nodes
 * @returns {{x: number[], y: number[], rows: number, depth: number}}
 */
function layOutTree(nodes) {
  let rows = 0;
  const y = nodes.map(({ taxon }) => (taxon >= 0 ? rows++ : NaN));
  const [top, bottom] = [[...y], [...y]];
  const levels = nodes.map(() => 0);
  for (let i = nodes.length - 1; i >= 0; --i) {
    const { parent } = nodes[i];
    y[i] = (top[i] + bottom[i]) / 2;
    if (parent < 0) break;
    top[parent] = y[i];
    if (isNaN(bottom[parent])) bottom[parent] = y[i];
    levels[parent] = Math.max(levels[parent], levels[i] + 1);
  }
  const x = [0];
  for (const { parent, length } of nodes.slice(1)) x.push(x[parent] + Math.max(length, 0));
  const depth = x.reduce((a, b) => Math.max(a, b));
  if (depth > 0) return { x: x.map((own) => own / depth), y, rows, depth };
  return { x: levels.map((level) => 1 - level / (levels[0] || 1)), y, rows, depth: NaN };
}

/** A tree that scrolls and zooms, whose clades can be chosen by mouse or keyboard. */
class TreePane {
  /**
   * @param {string} id
   * @param {Atlas} atlas
   * @param {(taxa: number[]) => void} onClade
   */
  constructor(id, atlas, onClade) {
    this.atlas = atlas;
    this.onClade = onClade;
    /** @type {TreeNode[]} */
    this.nodes = [];
    /** @type {Map<number, string>} notes on the nodes that stand out */
    this.marks = new Map();
    /** @type {Set<number>} */
    this.found = new Set();
    /** The height of a row, or 0 to fit the frame. */
    this.zoom = 0;
    this.chosen = -1;
    this.frame = element(id).appendChild(document.createElement("div"));
    Object.assign(this.frame, { className: "tree", tabIndex: 0 });
    this.frame.setAttribute("role", "group");
    this.frame.setAttribute("aria-label", "Tree. The left and right arrows choose a clade.");
    this.frame.addEventListener("keydown", (event) => this.step(event));
    const bar = element(id).appendChild(document.createElement("div"));
    bar.className = "downloads";
    addButton(bar, "Zoom in", () => this.zoomTo(Math.min(2 * this.rowHeight(), 2 * LEGIBLE_ROW)));
    addButton(bar, "Zoom out", () => this.zoomTo(Math.max(this.rowHeight() / 2, this.fitted())));
    addButton(bar, "SVG", () => {
      const picture = this.picture(Math.max(this.rowHeight(), LEGIBLE_ROW));
      save(`${id}.svg`, new XMLSerializer().serializeToString(picture));
    });
    addButton(bar, "TSV", () => save(`${id}.tsv`, toTsv(this.table())));
    addButton(bar, "Newick", () =>
      save(`${id}.nwk`, nodesToNewick(this.nodes, atlas.newickLabels))
    );
  }

  /** @returns {Cell[][]} */
  table() {
    const rows = this.nodes.map(({ parent, taxon, length, support }, i) => {
      return [i + 1, parent + 1 || null, this.atlas.taxa[taxon] ?? null, length, support ?? null];
    });
    return [["node", "parent", "taxon", "length", "support"], ...rows];
  }

  /** @returns {number} the height of a row that fits the whole tree in the frame */
  fitted() {
    const leaves = this.nodes.filter(({ taxon }) => taxon >= 0).length;
    return Math.min(FITTED_HEIGHT / leaves, 2 * LEGIBLE_ROW);
  }

  /** @returns {number} */
  rowHeight() {
    return this.zoom || Math.max(this.fitted(), this.fitted() > 2 ? 12 : 0);
  }

  /** @param {number} height of a row */
  zoomTo(height) {
    const { frame } = this;
    const middle = (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight;
    this.zoom = height;
    this.draw();
    frame.scrollTop = middle * frame.scrollHeight - frame.clientHeight / 2;
  }

  /**
   * @param {TreeNode[]} nodes
   * @param {Map<number, string>} [marks]
   */
  show(nodes, marks = new Map()) {
    Object.assign(this, { nodes, marks, chosen: -1 });
    this.draw();
    this.scrollTo(".differs");
  }

  /** @param {Set<number>} taxa */
  find(taxa) {
    this.found = taxa;
    if (taxa.size > 0 && this.rowHeight() < 10) this.zoom = LEGIBLE_ROW;
    this.draw();
    this.scrollTo(".found");
  }

  /** @param {string} selector */
  scrollTo(selector) {
    const box = this.frame.querySelector(selector)?.getBoundingClientRect();
    const { top, height } = this.frame.getBoundingClientRect();
    if (box) this.frame.scrollTop += box.top - top - height / 2;
  }

  /** @param {number} node */
  choose(node) {
    this.chosen = node === this.chosen ? -1 : node;
    this.draw();
    this.onClade(this.chosen < 0 ? [] : leavesBelow(this.nodes, node));
  }

  /** @param {KeyboardEvent} event */
  step(event) {
    const inner = [...this.nodes.keys()].filter((i) => i > 0 && this.nodes[i].taxon < 0);
    const move = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (event.key === "Escape" && this.chosen >= 0) this.choose(this.chosen);
    if (!move || inner.length === 0) return;
    event.preventDefault();
    this.choose(inner[(inner.indexOf(this.chosen) + move + inner.length) % inner.length]);
    this.scrollTo(".chosen");
  }

  draw() {
    this.frame.replaceChildren(this.picture(this.rowHeight()));
  }

  /**
   * @param {number} row its height
   * @returns {SVGElement}
   */
  picture(row) {
    const { nodes, atlas } = this;
    const layout = layOutTree(nodes);
    const font = Math.min(12, row - 1);
    const longest = nodes.reduce(
      (most, { taxon }) => Math.max(most, atlas.taxa[taxon]?.length ?? 0),
      0
    );
    const labels = font < 5 ? 10 : 0.62 * font * longest + 10;
    const span = Math.max(this.frame.offsetWidth - labels - 32, 160);
    const [width, height] = [span + labels + 12, layout.rows * row + 32];
    const x = layout.x.map((share) => Math.round(10 * (12 + share * span)) / 10);
    const y = layout.y.map((place) => Math.round(10 * (8 + (place + 0.5) * row)) / 10);
    const viewBox = `0 0 ${width} ${height}`;
    const style = { width, height, viewBox, "font-family": "sans-serif", "font-size": font };
    const picture = addShape(document.createElement("div"), "svg", style);
    const edges = nodes.map(({ parent }, i) =>
      i ? `M${x[parent]} ${y[parent]}V${y[i]}H${x[i]}` : ""
    );
    const ink = { fill: "none", stroke: "#39424b", "stroke-width": row < 3 ? 0.5 : 1 };
    addShape(picture, "path", { ...ink, d: edges.join("") });
    const chosen = new Set(this.chosen < 0 ? [] : leavesBelow(nodes, this.chosen));
    nodes.forEach((node, i) => {
      if (node.taxon < 0) {
        if (i > 0) this.drawClade(picture, i, { from: x[node.parent], x: x[i], y: y[i], font });
      } else if (font >= 5) {
        const look = this.found.has(node.taxon)
          ? { class: "found", fill: "#b34700", "font-weight": 700 }
          : {
              class: "leaf",
              fill: chosen.has(node.taxon) ? "#0072b2" : "#1d2329",
              "font-weight": 400,
            };
        addShape(
          picture,
          "text",
          { x: x[i] + 4, y: y[i] + font / 3, ...look },
          atlas.taxa[node.taxon]
        );
      }
    });
    if (layout.depth > 0) {
      const bar = 10 ** Math.floor(Math.log10(layout.depth / 2));
      const end = 12 + (span * bar) / layout.depth;
      addShape(picture, "path", { ...ink, "stroke-width": 1, d: `M12 ${height - 8}H${end}` });
      addShape(picture, "text", { x: end + 4, y: height - 4, "font-size": 11 }, bar.toPrecision(1));
    }
    return picture;
  }

  /**
   * @param {SVGElement} picture
   * @param {number} node
   * @param {{from: number, x: number, y: number, font: number}} place
   */
  drawClade(picture, node, { from, x, y, font }) {
    const { support } = this.nodes[node];
    const mark = this.marks.get(node);
    const bold = { class: "differs", stroke: "#d55e00", "stroke-width": 3 };
    if (mark) addShape(picture, "path", { ...bold, d: `M${from} ${y}H${x}` });
    if (font < 5) return;
    const note = mark ?? (support && support < 0.995 ? String(Math.round(100 * support)) : "");
    const small = { "text-anchor": "end", "font-size": 9, fill: mark ? "#b34700" : "#56606a" };
    if (note) addShape(picture, "text", { x: x - 4, y: y - 3, ...small }, note);
    const isChosen = node === this.chosen;
    const look = {
      class: isChosen ? "clade chosen" : "clade",
      fill: isChosen ? "#0072b2" : "#8a949e",
    };
    const reach = { stroke: "#000", "stroke-opacity": 0, "stroke-width": 6 };
    const dot = addShape(picture, "circle", {
      cx: x,
      cy: y,
      r: isChosen ? 5 : 2.5,
      ...look,
      ...reach,
    });
    dot.addEventListener("click", () => this.choose(node));
  }
}
