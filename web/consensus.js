/* exported majorityTree, nodesToNewick */
/* global leavesBelow, withAges */

/** Rounding in a sum of weights must not lift an exact half into a majority. */
const MAJORITY = 0.5 + 1e-12;

/**
 * @param {Forest} forest
 * @param {number[]} trees all on the same taxa
 * @returns {Supported[]}
 */
function majoritySplits(forest, trees) {
  const { weights } = forest.atlas;
  const total = trees.reduce((sum, tree) => sum + weights[tree], 0);
  /** @type {Map<number, number>} */
  const tally = new Map();
  let seen = 0;
  for (const tree of trees) {
    for (const key of forest.digest(tree).splits) {
      // What is first met after half the weight cannot have a majority.
      const before = isNaN(key)
        ? undefined
        : (tally.get(key) ?? (seen < total / 2 ? 0 : undefined));
      if (before !== undefined) tally.set(key, before + weights[tree]);
    }
    seen += weights[tree];
  }
  const wanted = new Map([...tally].filter(([, weight]) => weight > total * MAJORITY));
  /** @type {Supported[]} */
  const found = [];
  for (let i = 0; wanted.size > 0; ++i) {
    forest.digest(trees[i]).splits.forEach((key, node) => {
      const support = (wanted.get(key) ?? 0) / total;
      if (wanted.delete(key))
        found.push({ side: leavesBelow(forest.nodes(trees[i]), node), support });
    });
  }
  return found;
}

/**
 * @param {number[]} taxa
 * @param {Supported[]} splits of which those that conflict with a better one are left out
 * @returns {TreeNode[]}
 */
function treeOfClades(taxa, splits) {
  /** @type {(Supported & {members: Set<number>})[]} */
  const kept = [];
  for (const split of splits.sort((a, b) => b.support - a.support)) {
    const fits = kept.every(({ members }) => {
      const shared = split.side.filter((taxon) => members.has(taxon)).length;
      const nests = shared === Math.min(members.size, split.side.length);
      return shared === 0 || (nests && members.size !== split.side.length);
    });
    if (fits) kept.push({ ...split, members: new Set(split.side) });
  }
  // Largest first, each clade slips in between its leaves and their parent so far.
  const clades = [{ side: taxa, support: NaN }, ...kept].sort(
    (a, b) => b.side.length - a.side.length
  );
  const parentOf = new Map(taxa.map((taxon) => [taxon, 0]));
  /** @type {number[][]} the inner clades of each */
  const inner = clades.map(() => []);
  clades.forEach(({ side }, i) => {
    if (i > 0) inner[parentOf.get(side[0]) ?? 0].push(i);
    for (const taxon of side) parentOf.set(taxon, i);
  });
  /** @type {TreeNode[]} */
  const nodes = [];
  for (const stack = [[0, -1]]; stack.length > 0; ) {
    const [clade, parent] = stack.pop() || [];
    const own = nodes.push({ parent, taxon: -1, length: NaN, support: clades[clade].support }) - 1;
    for (const taxon of [...clades[clade].side].sort((a, b) => a - b)) {
      if (parentOf.get(taxon) === clade) nodes.push({ parent: own, taxon, length: NaN });
    }
    for (const child of inner[clade]) stack.push([child, own]);
  }
  return nodes;
}

/**
 * If the trees' taxa differ, only the program's candidate splits are tried. Otherwise the
 * consensus of dated trees is dated too.
 * @param {Forest} forest
 * @param {number[]} trees
 * @returns {TreeNode[]}
 */
function majorityTree(forest, trees) {
  const { candidates, rooted, dated } = forest.atlas;
  const isPresent = (/** @type {number} */ taxon) => trees.some((i) => forest.digest(i).has[taxon]);
  const taxa = [...forest.keys.keys()].filter(isPresent);
  const splits = candidates
    ? candidates.map((side) => ({ side, support: forest.frequency(trees, side) }))
    : majoritySplits(forest, trees);
  const clades = splits
    .filter(({ support }) => support > MAJORITY)
    .map(({ side, support }) => {
      const members = new Set(side);
      const isFlipped = !rooted && members.has(taxa[0]);
      return { side: taxa.filter((taxon) => members.has(taxon) !== isFlipped), support };
    });
  const nodes = treeOfClades(taxa, clades);
  return dated && !candidates ? withAges(nodes, forest, trees) : nodes;
}

/**
 * @param {TreeNode[]} nodes
 * @param {string[]} labels of the taxa
 * @returns {string}
 */
function nodesToNewick(nodes, labels) {
  /** @type {string[][]} */
  const parts = nodes.map(() => []);
  let text = "";
  for (let i = nodes.length - 1; i >= 0; --i) {
    const { parent, taxon, length, support } = nodes[i];
    const label = support ? Number(support.toPrecision(4)) : "";
    text = taxon >= 0 ? labels[taxon] : `(${parts[i].reverse().join(",")})${label}`;
    if (!isNaN(length)) text += `:${length}`;
    if (parent >= 0) parts[parent].push(text);
  }
  return `${text};\n`;
}
