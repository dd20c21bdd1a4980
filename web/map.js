/* exported drawMap */
/* global FRAME, clusterColour, plainText, plot */

/**
 * @param {MapTable} points
 * @param {number[]} y
 * @returns {object}
 */
function spanningTreeTrace(points, y) {
  /** @type {(axis: number[]) => (number | null)[]} */
  const ends = (axis) =>
    points.spanning_tree_neighbour.flatMap((to, i) => (to ? [axis[i], axis[to - 1], null] : []));
  return {
    name: "Spanning tree",
    x: ends(points.axis1),
    y: ends(y),
    mode: "lines",
    line: { color: "#b4bcc4", width: 0.7 },
    hoverinfo: "skip",
    legendrank: 2000,
  };
}

/**
 * @param {MapTable} points
 * @param {number[]} y
 * @param {number} cluster 0 for the outliers
 * @param {string} name
 * @returns {object}
 */
function clusterTrace(points, y, cluster, name) {
  const members = points.cluster.flatMap((label, i) => (label === cluster ? [i] : []));
  const least = points.share.reduce((a, b) => Math.min(a, b));
  const range = points.share.reduce((a, b) => Math.max(a, b)) - least;
  /** @type {(i: number) => number} */
  const size = (i) => 7 + (range > 0 ? 21 * Math.sqrt((points.share[i] - least) / range) : 0);
  /** @type {(i: number) => string} */
  const others = (i) => (points.trees[i] > 1 ? ` and ${points.trees[i] - 1} more` : "");
  const look = cluster === 0 ? { color: "#1d2329", symbol: "x" } : clusterColour(cluster);
  return {
    name,
    x: members.map((i) => points.axis1[i]),
    y: members.map((i) => y[i]),
    text: members.map((i) => plainText(points.first_tree[i]) + others(i)),
    mode: "markers",
    marker: Object.assign({ size: members.map(size), opacity: 0.75, line: { width: 0.5 } }, look),
    hoverinfo: "text+name",
  };
}

/**
 * @param {MapTable} points
 * @param {string[]} groups the name of each cluster
 * @returns {Promise<unknown>}
 */
function drawMap(points, groups) {
  const y = points.axis2 || points.axis1.map(() => 0);
  const traces = [spanningTreeTrace(points, y)];
  groups.forEach((name, i) => traces.push(clusterTrace(points, y, i + 1, name)));
  if (points.cluster.includes(0)) traces.push(clusterTrace(points, y, 0, "Outliers"));
  return plot("map", traces, {
    xaxis: Object.assign({ title: "Axis 1" }, FRAME),
    yaxis: Object.assign({ title: "Axis 2", scaleanchor: "x" }, FRAME),
  });
}
