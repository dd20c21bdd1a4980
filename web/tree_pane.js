/* exported TreePane */
/* global CONFLICT_INK, addButton, addShape, drawTree, element, leavesBelow, nodesToNewick, save,
   toTsv */

const LEGIBLE_ROW = 15;
const FITTED_HEIGHT = 420;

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
   * @param {number} node
   * @param {Set<number>} chosen the taxa of the chosen clade
   * @returns {DrawnNode}
   */
  look(node, chosen) {
    const { parent, taxon, length, support, interval } = this.nodes[node];
    if (taxon >= 0) {
      /** @type {Look} */
      const text = this.found.has(taxon)
        ? { class: "found", fill: CONFLICT_INK, "font-weight": 700 }
        : { class: "leaf", fill: chosen.has(taxon) ? "#0072b2" : "#1d2329" };
      return { parent, length, text, label: this.atlas.taxa[taxon] };
    }
    const mark = this.marks.get(node);
    const note = mark ?? (support && support < 0.995 ? String(Math.round(100 * support)) : "");
    const edge = { class: "differs", stroke: "#d55e00", "stroke-width": 3 };
    const standsOut = mark ? { edge, noteLook: { fill: CONFLICT_INK } } : {};
    return { parent, length, interval, note, ...standsOut };
  }

  /**
   * @param {number} row its height
   * @returns {SVGElement}
   */
  picture(row) {
    const chosen = new Set(this.chosen < 0 ? [] : leavesBelow(this.nodes, this.chosen));
    const nodes = this.nodes.map((_, node) => this.look(node, chosen));
    // The margin leaves room for a scroll bar.
    const room = this.frame.offsetWidth - 18;
    const { picture, x, y, hasText } = drawTree(nodes, room, { row, dated: this.atlas.dated });
    nodes.forEach(({ label, note }, node) => {
      if (node === 0 || label !== undefined || !hasText) return;
      const look =
        node === this.chosen
          ? { class: "clade chosen", fill: "#0072b2", r: 5 }
          : { class: "clade", fill: "#8a949e", r: 2.5 };
      const reach = { stroke: "#000", "stroke-opacity": 0, "stroke-width": 6 };
      const dot = addShape(picture, "circle", { cx: x[node], cy: y[node], ...look, ...reach });
      if (note) addShape(dot, "title", {}, `${note}%`);
      dot.addEventListener("click", () => this.choose(node));
    });
    return picture;
  }
}
