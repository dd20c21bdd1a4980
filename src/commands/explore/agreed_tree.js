/* exported AgreedTree */
/* global CONFLICT_INK, addButton, addShape, drawTree, element, save */

/** A larger tree is folded to about so many rows, which fill a laptop's screen. */
const MOST_OPEN_ROWS = 40;

/** The tree of the agreed splits, on which a conflict is chosen by mouse or keyboard. */
class AgreedTree {
  /**
   * @param {Disagreement} data
   * @param {(rank: number) => void} onConflict
   */
  constructor(data, onConflict) {
    this.data = data;
    this.onConflict = onConflict;
    this.chosen = -1;
    this.rankAt = new Map(data.conflicts.map(({ node }, rank) => [node, rank]));
    this.root = data.nodes.length - 1;
    this.parents = data.nodes.map(() => -1);
    /** The number of conflicts at or below each node. */
    this.within = data.nodes.map((_, node) => Number(this.rankAt.has(node)));
    /** @type {number[]} */
    const orphans = [];
    this.children = data.nodes.map(({ first }, node) => {
      let start = orphans.length;
      while (start > 0 && data.nodes[orphans[start - 1]].first >= first) --start;
      const own = orphans.splice(start, orphans.length, node);
      for (const child of own) {
        this.parents[child] = node;
        this.within[node] += this.within[child];
      }
      return own;
    });
    /** @type {Set<number>} the inner nodes that are not folded */
    this.open = new Set();
    this.fold();
    this.frame = element("agreed-tree").appendChild(document.createElement("div"));
    this.frame.className = "tree";
    this.addButtons();
  }

  addButtons() {
    const bar = element("agreed-tree").appendChild(document.createElement("div"));
    bar.className = "downloads";
    if (this.isLarge()) {
      addButton(bar, "Unfold all", () => {
        this.open = new Set(this.children.keys());
        this.choose(this.chosen);
      });
      addButton(bar, "Fold", () => {
        this.fold();
        this.choose(this.chosen);
      });
    }
    addButton(bar, "SVG", () =>
      save("conflicts.svg", new XMLSerializer().serializeToString(this.frame.children[0]))
    );
  }

  /** @returns {boolean} */
  isLarge() {
    return this.data.taxa.length > MOST_OPEN_ROWS;
  }

  /**
   * @param {number} node
   * @returns {number[]} it and its ancestors, as far as they are folded
   */
  foldedPath(node) {
    const path = [];
    for (let at = node; at >= 0 && !this.open.has(at); at = this.parents[at]) path.push(at);
    return path;
  }

  /** Opens the way to the largest conflicts that fit, and then the largest clades. */
  fold() {
    const { nodes, conflicts } = this.data;
    const bySize = [...nodes.keys()].sort((a, b) => nodes[b].size - nodes[a].size);
    this.open.clear();
    let rows = 1;
    for (const node of [this.root, ...conflicts.map((conflict) => conflict.node), ...bySize]) {
      if (rows >= MOST_OPEN_ROWS && this.isLarge()) break;
      if (this.children[node].length === 0) continue;
      const path = this.foldedPath(node);
      const more = path.reduce((sum, at) => sum + this.children[at].length - 1, 0);
      if (node !== this.root && rows + more > MOST_OPEN_ROWS) continue;
      for (const at of path) this.open.add(at);
      rows += more;
    }
  }

  /** @param {number} rank of a conflict, or -1 */
  choose(rank) {
    this.chosen = rank;
    for (const at of this.foldedPath(this.data.conflicts[rank]?.node ?? -1)) this.open.add(at);
    this.draw();
    const box = this.frame.querySelector("[aria-pressed=true]")?.getBoundingClientRect();
    const { top, bottom, height } = this.frame.getBoundingClientRect();
    if (box && (box.top < top || box.bottom > bottom))
      this.frame.scrollTop += box.top - top - height / 2;
  }

  /**
   * @param {number} node
   * @returns {boolean}
   */
  isFolded(node) {
    return this.children[node].length > 0 && !this.open.has(node);
  }

  /**
   * @param {number} node
   * @returns {Omit<DrawnNode, "parent">}
   */
  look(node) {
    const { first, size, frequency, name } = this.data.nodes[node];
    /** @type {(at: number) => Record<string, string | number>} */
    const ink = (at) =>
      this.rankAt.has(at)
        ? { stroke: CONFLICT_INK, "stroke-width": this.rankAt.get(at) === this.chosen ? 3 : 1.2 }
        : {};
    const edge = ink(this.parents[node]);
    const steps = this.rankAt.has(this.parents[node]) || this.rankAt.has(node) ? 2 : 1;
    if (size === 1) return { edge, steps, label: this.data.taxa[first] };
    if (frequency === null) Object.assign(edge, { class: "unagreed", "stroke-dasharray": "4 3" });
    if (!this.isFolded(node)) return { edge, steps, fork: ink(node) };
    const count = this.within[node];
    const inside = count ? `, ${count} conflict${count > 1 ? "s" : ""}` : "";
    const text = { class: "folded", fill: "#0072b2", "data-node": node };
    return { edge, steps, text, label: `▸ ${name || `${size} taxa`}${inside}` };
  }

  draw() {
    const focused = this.frame.querySelector(":focus")?.getAttribute("data-node");
    /** @type {(DrawnNode & {node: number})[]} */
    const drawn = [];
    for (const waiting = [[this.root, -1]]; waiting.length > 0; ) {
      const [node, parent] = waiting.pop() ?? [];
      const place = drawn.push({ node, parent, ...this.look(node) }) - 1;
      if (this.isFolded(node)) continue;
      for (const child of [...this.children[node]].reverse()) waiting.push([child, place]);
    }
    // The margin leaves room for a scroll bar.
    const { picture, x, y } = drawTree(drawn, this.frame.offsetWidth - 18);
    const small = { "text-anchor": "middle", "font-size": 9, fill: "#56606a" };
    drawn.forEach(({ node, parent }, i) => {
      const share = this.data.nodes[node].frequency ?? 1;
      const end = x[i] - (this.rankAt.has(node) && !this.isFolded(node) ? 9 : 0);
      const isByMark = this.rankAt.has(drawn[parent]?.node) && Math.abs(y[i] - y[parent]) < 18;
      if (parent < 0 || share >= 0.995 || end - x[parent] < (isByMark ? 22 : 13)) return;
      addShape(picture, "text", { x: end - 7, y: y[i] - 3, ...small }, (100 * share).toFixed(0));
    });
    // Marks go from the largest conflict, which is the order in which the Tab key visits them.
    const placeOf = new Map(drawn.map(({ node }, i) => [node, i]));
    this.data.conflicts.forEach(({ node }, rank) => {
      const i = placeOf.get(node);
      if (i !== undefined && !this.isFolded(node)) this.mark(picture, rank, x[i], y[i]);
    });
    for (const label of picture.querySelectorAll(".folded")) {
      this.makeButton(label, `Unfold ${label.textContent?.slice(2)}`, () => {
        this.unfold(Number(label.getAttribute("data-node")));
      });
    }
    this.frame.replaceChildren(picture);
    this.focusOn(focused);
  }

  /** @param {string | number | null | undefined} node */
  focusOn(node) {
    const shape = this.frame.querySelector(`[data-node="${node}"]`);
    if (shape instanceof SVGElement) shape.focus({ preventScroll: true });
  }

  /** @param {number} node whose first few levels are opened */
  unfold(node) {
    const queue = [node];
    for (let i = 0; i < queue.length && queue.length < MOST_OPEN_ROWS / 2; ++i) {
      this.open.add(queue[i]);
      for (const child of this.children[queue[i]]) queue.push(child);
    }
    this.draw();
    // The label that had the focus is gone, so the focus goes to a control near it.
    const next = queue.find((at) => this.isFolded(at) || this.rankAt.has(at));
    this.frame.tabIndex = -1;
    if (next === undefined) this.frame.focus({ preventScroll: true });
    else this.focusOn(next);
  }

  /**
   * @param {SVGElement} picture
   * @param {number} rank
   * @param {number} x
   * @param {number} y
   */
  mark(picture, rank, x, y) {
    const { node, title } = this.data.conflicts[rank];
    const isChosen = rank === this.chosen;
    const about = { class: "conflict-mark", "data-node": node, "aria-pressed": String(isChosen) };
    const mark = addShape(picture, "g", about);
    addShape(mark, "title", {}, title);
    const [fill, ink] = isChosen ? [CONFLICT_INK, "#fff"] : ["#fff", CONFLICT_INK];
    addShape(mark, "circle", { cx: x, cy: y, r: 9, fill, stroke: CONFLICT_INK });
    const font = { "text-anchor": "middle", "font-size": rank < 99 ? 11 : 8, "font-weight": 700 };
    addShape(mark, "text", { x, y: y + 4, fill: ink, ...font }, String(rank + 1));
    this.makeButton(mark, `Conflict ${rank + 1}: ${title}`, () => this.onConflict(rank));
  }

  /**
   * @param {Element} shape
   * @param {string} name
   * @param {() => void} action
   */
  makeButton(shape, name, action) {
    shape.setAttribute("role", "button");
    shape.setAttribute("tabindex", "0");
    shape.setAttribute("aria-label", name);
    shape.addEventListener("click", action);
    shape.addEventListener("keydown", (event) => {
      if (!(event instanceof KeyboardEvent) || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      action();
    });
  }
}
