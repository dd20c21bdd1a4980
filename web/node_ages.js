/* exported MOST_TREES_AGED, withAges */

/** The ages of a consensus of more trees come from so many, evenly spaced. */
const MOST_TREES_AGED = 500;

/**
 * @param {TreeNode[]} consensus
 * @param {TreeNode[]} tree on the same taxa
 * @returns {number[]} for each node of the consensus, the age in the tree of its leaves' ancestor
 */
function ancestorAges(consensus, tree) {
  const depths = [0];
  for (const { parent, length } of tree.slice(1)) depths.push(depths[parent] + length);
  const youngest = depths.reduce((a, b) => Math.max(a, b));
  const leafOf = new Map(tree.map(({ taxon }, node) => [taxon, node]));
  const ancestors = consensus.map(({ taxon }) => (taxon >= 0 ? (leafOf.get(taxon) ?? 0) : -1));
  for (let i = consensus.length - 1; i > 0; --i) {
    const { parent } = consensus[i];
    let [a, b] = [ancestors[i], ancestors[parent] < 0 ? ancestors[i] : ancestors[parent]];
    // Parents come first, so the later of two nodes is never the ancestor of the other.
    while (a !== b) {
      if (a > b) a = tree[a].parent;
      else b = tree[b].parent;
    }
    ancestors[parent] = a;
  }
  return ancestors.map((node) => youngest - depths[node]);
}

/**
 * @param {{age: number, weight: number}[]} draws
 * @param {number} total of the weights
 * @returns {number[]} the ends of the shortest interval that holds 95% of the weight
 */
function shortestInterval(draws, total) {
  draws.sort((a, b) => a.age - b.age);
  let best = [-Infinity, Infinity];
  let [first, held] = [0, 0];
  for (const { age, weight } of draws) {
    for (held += weight; first < draws.length && held >= 0.95 * total; ++first) {
      if (age - draws[first].age < best[1] - best[0]) best = [draws[first].age, age];
      held -= draws[first].weight;
    }
  }
  return best;
}

/**
 * Puts each node at the mean age of its leaves' common ancestor, as `summarize` does.
 * @param {TreeNode[]} consensus
 * @param {Forest} forest
 * @param {number[]} trees which are dated, and on the same taxa
 * @returns {TreeNode[]} with lengths, and the inner nodes with intervals
 */
function withAges(consensus, forest, trees) {
  const count = Math.min(trees.length, MOST_TREES_AGED);
  const chosen = Array.from({ length: count }, (_, i) => trees[((i * trees.length) / count) | 0]);
  const weights = chosen.map((tree) => forest.atlas.weights[tree]);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  if (!(total > 0)) return consensus;
  const ages = chosen.map((tree) => ancestorAges(consensus, forest.nodes(tree)));
  /** @type {number[]} */
  const means = [];
  return consensus.map((node, i) => {
    const draws = ages.map((own, tree) => ({ age: own[i], weight: weights[tree] }));
    means[i] = draws.reduce((sum, { age, weight }) => sum + age * weight, 0) / total;
    const length = Number(Math.max(0, means[node.parent] - means[i]).toPrecision(10));
    return { ...node, length, ...(node.taxon < 0 && { interval: shortestInterval(draws, total) }) };
  });
}
