/* global addRow, drawMap, drawQuality, element, startPage */

/**
 * @param {Exploration} result
 * @returns {string[]}
 */
function groupNames(result) {
  if (result.clusters.k > 1) return result.clusters.sizes.map((_, i) => `Cluster ${i + 1}`);
  return [result.outliers.length > 0 ? "All but outliers" : "All trees"];
}

/** @param {Exploration} result */
function listClusters(result) {
  const { sizes, shares, consensus } = result.clusters;
  groupNames(result).forEach((name, i) => {
    addRow("clusters", [name, sizes[i], `${(100 * shares[i]).toFixed(1)}%`], consensus[i]);
  });
}

/** @param {Exploration["map"]} map */
function cautionAgainst(map) {
  const shown = Math.min(2, map.trustworthiness.length) - 1;
  if (Math.min(map.trustworthiness[shown], map.continuity[shown]) > 0.95) return;
  element("map-caution").hidden = false;
  element("map-caution").textContent =
    "Two dimensions are too few for these trees. Do not read groups or neighbours off this map.";
}

/** @returns {Promise<void>} */
async function showExploration() {
  /** @type {{result: Exploration, tables: {map: MapTable}}} */
  const { result, tables } = await startPage();
  listClusters(result);
  cautionAgainst(result.map);
  await Promise.all([drawMap(tables.map, groupNames(result)), drawQuality(result.map)]);
}

showExploration();
