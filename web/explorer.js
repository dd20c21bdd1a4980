/* exported Explorer, asPercent */
/* global Forest, MOST_TREES_AGED, MapView, TreePane, control, element, leavesBelow, majorityTree,
   parseNewick, save, setOptions */

/**
 * @param {number} share
 * @returns {string}
 */
function asPercent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  if (share >= 0.995 && share < 1 - 1e-9) return ">99%";
  return isNaN(share) ? "NA" : `${Math.round(100 * share)}%`;
}

/** Ties the map to the trees. */
class Explorer {
  /** @param {Atlas} atlas */
  constructor(atlas) {
    this.atlas = atlas;
    this.forest = new Forest(atlas);
    this.everyTree = [...atlas.names.keys()];
    /** @type {TreeGroup[]} */
    this.groups = [{ name: "all trees", trees: this.everyTree }];
    atlas.colourings.forEach(({ name, levels = [], of = [] }, i) => {
      levels.forEach((level, own) => {
        const trees = this.everyTree.filter((tree) => of[tree] === own);
        this.groups.push({ name: i === 0 ? level : `${name}: ${level}`, trees });
      });
    });
    atlas.centres.forEach(({ name, newick }, i) => {
      this.groups.push({
        name,
        trees: this.groups[i + 1].trees,
        consensus: parseNewick(newick),
        isCentre: true,
      });
    });
    this.shown = this.everyTree;
    this.map = new MapView(atlas, (trees, how) => this.pick(trees, how));
    this.panes = ["tree", "left-tree", "right-tree"].map(
      (id) => new TreePane(id, atlas, (taxa) => this.lightClade(taxa))
    );
  }

  /** @returns {Promise<void>} */
  async start() {
    const { atlas } = this;
    this.explain();
    await this.map.draw();

    const hasTwo = (atlas.colourings[0].levels?.length ?? 0) > 1;
    // Tiny trees differ in their lengths, which a consensus lacks.
    const first = atlas.maps[0].backdrop ? this.groups.length - atlas.centres.length : 1;
    this.offerGroups([
      0,
      ...(hasTwo ? [first, first + 1] : [0, Math.min(2, this.groups.length - 1)]),
    ]);
    for (const name of atlas.taxa) element("taxon-names").append(new Option(name));
    /** @type {(id: string, kind: string, action: (value: string) => void) => void} */
    const on = (id, kind, action) =>
      element(id).addEventListener(kind, () => action(control(id).value));
    on("group-choice", "change", (value) => this.showGroup(Number(value)));
    on("left-choice", "change", () => this.showPair());
    on("right-choice", "change", () => this.showPair());
    on("tree-name", "change", (value) => this.showNamed(value.trim()));
    on("taxon-search", "input", (value) => this.search(value));
    on("download-trees", "click", () => save("trees.nwk", this.forest.newick(this.shown)));
    this.showGroup(0);
    this.showPair();
  }

  explain() {
    const { remark, lengths, candidates, rooted, dated, maps } = this.atlas;
    element("map-caption").textContent =
      "Click a point for its tree, or drag round some for their consensus. Double-click clears. " +
      "Areas show how many trees lie at a point, and groups that share one are rings. " +
      (maps[0].backdrop
        ? ""
        : "All axes have one scale. Where the spanning tree of the true distances is long or " +
          "crosses itself, the map has torn neighbours apart. ") +
      remark;
    element("tree-caption").textContent = [
      "Click a node to light up the trees that hold its clade. Numbers are percentages below 100.",
      rooted ? "" : "The trees are compared unrooted, so the drawn root means nothing.",
      dated &&
        !candidates &&
        "A consensus has the mean ages of common ancestors, with their 95% intervals as bars, " +
          `from up to ${MOST_TREES_AGED} evenly spaced trees.`,
      candidates &&
        "The trees' taxa differ, so a consensus counts each split among the trees " +
          "that can speak to it, and may miss some.",
      lengths !== "exact" &&
        "To keep this file small, branch lengths were " +
          `${lengths === "rounded" ? "rounded to four digits" : "left out"}, in downloads too; ` +
          "'treeatlas extract' gives the trees whole.",
    ]
      .filter(Boolean)
      .join(" ");
  }

  /** @param {number[]} chosen for the main, left and right menus */
  offerGroups(chosen) {
    const names = this.groups.map(({ name, trees }) => `${name} (${trees.length})`);
    ["group", "left", "right"].forEach((id, i) => setOptions(`${id}-choice`, names, chosen[i]));
  }

  /**
   * @param {TreeGroup} group
   * @returns {TreeNode[]}
   */
  consensus(group) {
    return group.consensus || (group.consensus = majorityTree(this.forest, group.trees));
  }

  /** @param {number} index */
  showGroup(index) {
    const group = this.groups[index];
    this.shown = group.trees;
    this.panes[0].show(this.consensus(group));
    this.map.light(index === 0 ? null : group.trees);
    const kind = group.isCentre ? "The" : "Majority-rule consensus of";
    element("tree-status").textContent = `${kind} ${group.name}: ${group.trees.length} trees.`;
  }

  /** @param {number[]} trees at one point */
  showTree(trees) {
    this.shown = trees;
    this.panes[0].show(this.forest.nodes(trees[0]));
    this.map.light(trees);
    control("group-choice").value = "";
    const more = trees.length > 1 ? `, the first of ${trees.length} at this point` : "";
    element("tree-status").textContent = `Tree ${this.atlas.names[trees[0]]}${more}.`;
  }

  /**
   * @param {string} name or its end, or a position from 1
   * @returns {void}
   */
  showNamed(name) {
    const { names } = this.atlas;
    const places = [names.indexOf(name), names.findIndex((own) => own.endsWith(`:${name}`))];
    const tree = [...places, Number(name) - 1].find((place) => place in names);
    if (tree !== undefined) return this.showTree([tree]);
    element("tree-status").textContent = `No tree is named so; the names are like ${names[0]}.`;
  }

  /**
   * @param {number[]} trees
   * @param {"click" | "lasso"} how
   * @returns {void}
   */
  pick(trees, how) {
    if (trees.length === 0) return this.map.light(null);
    if (how === "click") return this.showTree(trees);
    const number = this.groups.filter(({ isSelection }) => isSelection).length + 1;
    const index = this.groups.push({ name: `selection ${number}`, trees, isSelection: true }) - 1;
    this.offerGroups([
      index,
      Number(control("left-choice").value),
      Number(control("right-choice").value),
    ]);
    this.showGroup(index);
  }

  showPair() {
    const pair = ["left", "right"].map((id) => this.groups[Number(control(`${id}-choice`).value)]);
    pair.forEach((group, side) => {
      const nodes = this.consensus(group);
      const other = this.forest.digestOf(this.consensus(pair[1 - side]));
      const marks = new Map();
      nodes.forEach(({ support }, node) => {
        const taxa = support ? leavesBelow(nodes, node) : [];
        if (!support || this.forest.holds(other, taxa) !== false) return;
        const there = this.forest.frequency(pair[1 - side].trees, taxa);
        marks.set(node, `${asPercent(support)}/${asPercent(there)}`.replace(/%/g, ""));
      });
      this.panes[side + 1].show(nodes, marks);
    });
  }

  /** @param {number[]} taxa none to put the lights out */
  lightClade(taxa) {
    const { forest, atlas } = this;
    if (taxa.length === 0) return this.map.light(null);
    const trees = this.everyTree.filter((tree) => forest.holds(forest.digest(tree), taxa));
    this.map.light(trees);
    const shares = this.groups
      .slice(1, 1 + Math.min(5, atlas.colourings[0].levels?.length ?? 0))
      .map((group) => `${asPercent(forest.frequency(group.trees, taxa))} of ${group.name}`);
    const isTrivial = isNaN(forest.frequency(this.everyTree, taxa));
    element("tree-status").textContent = isTrivial
      ? "Unrooted, every tree has this clade."
      : `${trees.length} of ${atlas.names.length} trees hold this clade of ${taxa.length} taxa: ` +
        `${shares.join(", ")}.`;
  }

  /** @param {string} text */
  search(text) {
    const { taxa, candidates } = this.atlas;
    /** @type {(name: string) => string} */
    const plain = (name) => name.toLowerCase().replace(/_/g, " ").trim();
    const wanted = plain(text);
    const exact = [...taxa.keys()].filter((i) => plain(taxa[i]) === wanted);
    const alike = [...taxa.keys()].filter((i) => wanted !== "" && plain(taxa[i]).includes(wanted));
    const found = exact.length > 0 ? exact : alike;
    for (const pane of this.panes) pane.find(new Set(found));
    if (wanted === "") return;
    let status = found.length === 1 ? `Found ${taxa[found[0]]}.` : `${found.length} taxa match.`;
    if (candidates && found.length === 1) {
      const trees = this.everyTree.filter((tree) => this.forest.digest(tree).has[found[0]]);
      this.map.light(trees);
      status += ` It is in ${trees.length} of the ${this.everyTree.length} trees.`;
    }
    element("tree-status").textContent = status;
  }
}
