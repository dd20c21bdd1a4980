/* exported Forest, leavesBelow, parseNewick */

// A clade is known by the sum of its taxa's random names, which is exact below this.
const MODULUS = 2 ** 52;

/**
 * @param {string} text Newick with numbers for taxa
 * @returns {TreeNode[]} parents before their children, and each subtree in one run
 */
function parseNewick(text) {
  /** @type {TreeNode[]} */
  const nodes = [];
  let open = -1;
  let last = -1;
  for (const token of text.replace(/^\[.*\]\s*/, "").match(/[()]|:?[^(),:;]+/g) || []) {
    if (token === ")") {
      last = open;
      open = nodes[open].parent;
    } else if (token[0] === ":") {
      nodes[last].length = Number(token.slice(1));
    } else {
      last = nodes.length;
      nodes.push({ parent: open, taxon: token === "(" ? -1 : Number(token), length: NaN });
      if (token === "(") open = last;
    }
  }
  return nodes;
}

/**
 * @param {TreeNode[]} nodes
 * @param {number} top
 * @returns {number[]} taxa
 */
function leavesBelow(nodes, top) {
  const taxa = [];
  for (let i = top; i < nodes.length && (i === top || nodes[i].parent >= top); ++i) {
    if (nodes[i].taxon >= 0) taxa.push(nodes[i].taxon);
  }
  return taxa;
}

/** The page's trees, and which splits they hold. */
class Forest {
  /** @param {Atlas} atlas */
  constructor(atlas) {
    this.atlas = atlas;
    const half = () => Math.floor(Math.random() * 2 ** 26);
    this.keys = atlas.taxa.map(() => half() * 2 ** 26 + half());
    /** @type {Digest[]} */
    this.digests = [];
  }

  /**
   * @param {number} sum of one side
   * @param {number} total of the tree
   * @returns {number} the same for both sides, unless the trees are rooted
   */
  splitKey(sum, total) {
    return this.atlas.rooted ? sum : Math.min(sum, (total - sum + MODULUS) % MODULUS);
  }

  /**
   * @param {number} inside
   * @param {number} leaves
   * @returns {boolean}
   */
  isInformative(inside, leaves) {
    return inside >= 2 && leaves - inside >= (this.atlas.rooted ? 1 : 2);
  }

  /**
   * @param {TreeNode[]} nodes
   * @returns {Digest} with the key of each node's split, or NaN where that is trivial or repeated
   */
  digestOf(nodes) {
    const splits = new Float64Array(nodes.length);
    const sizes = new Int32Array(nodes.length);
    const has = new Uint8Array(this.keys.length);
    let atRoot = 0;
    for (let i = nodes.length - 1; i >= 0; --i) {
      const { parent, taxon } = nodes[i];
      if (taxon >= 0) [splits[i], sizes[i], has[taxon]] = [this.keys[taxon], 1, 1];
      if (parent < 0) break;
      if (parent === 0) ++atRoot;
      splits[parent] = (splits[parent] + splits[i]) % MODULUS;
      sizes[parent] += sizes[i];
    }
    const total = splits[0];
    for (let i = 0; i < nodes.length; ++i) {
      splits[i] = this.isInformative(sizes[i], sizes[0]) ? this.splitKey(splits[i], total) : NaN;
    }
    if (atRoot === 2 && !this.atlas.rooted) splits[1] = NaN;
    return { splits, has, total, leaves: sizes[0] };
  }

  /**
   * @param {number} tree
   * @returns {TreeNode[]}
   */
  nodes(tree) {
    return parseNewick(this.atlas.newicks[this.atlas.newickOf[tree]]);
  }

  /**
   * @param {number} tree
   * @returns {Digest}
   */
  digest(tree) {
    const which = this.atlas.newickOf[tree];
    return this.digests[which] || (this.digests[which] = this.digestOf(this.nodes(tree)));
  }

  /**
   * @param {Digest} digest
   * @param {number[]} side
   * @returns {boolean | null} null if the tree lacks too many taxa to say
   */
  holds({ splits, has, total, leaves }, side) {
    let sum = 0;
    let inside = 0;
    for (const taxon of side) {
      if (has[taxon]) [sum, inside] = [(sum + this.keys[taxon]) % MODULUS, inside + 1];
    }
    return this.isInformative(inside, leaves) ? splits.includes(this.splitKey(sum, total)) : null;
  }

  /**
   * @param {number[]} trees
   * @param {number[]} side
   * @returns {number} the share of the informative trees' weight, or NaN
   */
  frequency(trees, side) {
    let agreeing = 0;
    let informative = 0;
    for (const tree of trees) {
      const verdict = this.holds(this.digest(tree), side);
      if (verdict !== null) informative += this.atlas.weights[tree];
      if (verdict) agreeing += this.atlas.weights[tree];
    }
    return agreeing / informative;
  }

  /**
   * @param {number[]} trees
   * @returns {string} a tree to a line, with the taxa's own names
   */
  newick(trees) {
    const { newicks, newickOf, newickLabels, weights } = this.atlas;
    /** @type {(whole: string, before: string, taxon: string) => string} */
    const label = (_, before, taxon) => before + newickLabels[Number(taxon)];
    const lines = trees.map((tree) => {
      const weight = weights[tree] === 1 ? "" : `[&W ${weights[tree]}] `;
      return `${weight}${newicks[newickOf[tree]].replace(/(^|[(,])(\d+)/g, label)}\n`;
    });
    return lines.join("");
  }
}
