/* global drawMap, drawQuality, element, loadPlotly */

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
  const body = /** @type {HTMLTableSectionElement} */ (element("clusters"));
  groupNames(result).forEach((name, i) => {
    const row = body.insertRow();
    const share = `${(100 * result.clusters.shares[i]).toFixed(1)}%`;
    for (const text of [name, String(result.clusters.sizes[i]), share]) {
      row.insertCell().textContent = text;
    }
    const details = row.insertCell().appendChild(document.createElement("details"));
    details.appendChild(document.createElement("summary")).textContent = "Newick";
    details.appendChild(document.createElement("code")).textContent = result.clusters.consensus[i];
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
  /** @type {Exploration} */
  const result = JSON.parse(element("result").innerHTML);
  /** @type {{map: MapTable}} */
  const tables = JSON.parse(element("tables").innerHTML);
  element("provenance").textContent =
    `Made by treeatlas ${result.version} with seed ${result.seed}: ${result.command}`;
  listClusters(result);
  cautionAgainst(result.map);
  await loadPlotly();
  await Promise.all([drawMap(tables.map, groupNames(result)), drawQuality(result.map)]);
}

showExploration();
