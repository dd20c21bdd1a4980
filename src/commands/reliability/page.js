/* global FRAME, clusterColour, drawFigure, element, plainText, plot, startPage, unpack */

/**
 * @param {string} x
 * @param {string} y
 * @param {string} [type] of the x axis
 * @returns {object}
 */
function titledAxes(x, y, type = "linear") {
  return {
    xaxis: { ...FRAME, title: { text: x }, type },
    yaxis: { ...FRAME, title: { text: y } },
    showlegend: false,
  };
}

/**
 * The row of each node in the drawing, and the lines between nodes.
 * @param {JudgedTree} tree in postorder
 * @returns {{rows: number[], x: (number | null)[], y: (number | null)[]}}
 */
function placeJudgedTree(tree) {
  const rows = tree.parent.map(() => 0);
  let leaves = 0;
  tree.parent.forEach((parent, i) => {
    if (tree.chance_wrong[i] === null) rows[i] = leaves++;
    if (parent !== null) rows[parent - 1] += rows[i] / 2;
  });
  const { parent, height } = tree;
  return {
    rows,
    x: parent.flatMap((p, i) => (p ? [height[i], height[p - 1], height[p - 1], null] : [])),
    y: parent.flatMap((p, i) => (p ? [rows[i], rows[i], rows[p - 1], null] : [])),
  };
}

/**
 * @param {JudgedTree} tree
 * @returns {Promise<unknown>}
 */
function drawJudgedTree(tree) {
  const { rows, x, y } = placeJudgedTree(tree);
  const nodes = rows.map((_, i) => i);
  const leaves = nodes.filter((i) => tree.chance_wrong[i] === null);
  const inner = nodes.filter((i) => tree.chance_wrong[i] !== null);
  const named = leaves.length <= 300 ? leaves : [];
  element("tree").style.height = `${Math.max(480, 100 + 15 * named.length)}px`;
  const clades = {
    x: inner.map((i) => tree.height[i]),
    y: inner.map((i) => rows[i]),
    mode: "markers",
    error_x: {
      array: inner.map((i) => tree.height_high[i] - tree.height[i]),
      arrayminus: inner.map((i) => tree.height[i] - tree.height_low[i]),
      color: "rgba(0, 114, 178, 0.25)",
      thickness: 5,
      width: 0,
    },
    marker: {
      color: inner.map((i) => tree.chance_wrong[i]),
      colorscale: [[0, "#fff"], [0.5, "#e69f00"], [1, "#7a1f00"]],
      cmin: 0,
      cmax: 1,
      colorbar: { title: { text: "Wrong" }, x: -0.08, len: 200, lenmode: "pixels", thickness: 12 },
      line: { color: "#1d2329", width: 1 },
      size: 9,
    },
    hovertemplate: "wrong: %{marker.color:.0%}<br>height: %{x:.3g}<extra></extra>",
  };
  const edges = { x, y, mode: "lines", line: { color: "#56606a", width: 1 }, hoverinfo: "skip" };
  return plot("tree", [edges, clades], {
    xaxis: { ...FRAME, title: { text: "Height" }, autorange: "reversed" },
    yaxis: {
      ...FRAME,
      side: "right",
      automargin: true,
      range: [leaves.length, -1],
      tickvals: named.map((i) => rows[i]),
      ticktext: named.map((i) => plainText(tree.taxon[i])),
    },
    showlegend: false,
  });
}

/** @returns {Promise<void>} */
async function showReliability() {
  /** @type {{result: {model_mu: number, p_wrong: number}, tables: ReliabilityTables}} */
  const { result, tables } = await startPage();
  const { topology, differences, two_leaves: two, three_leaves: three, tree } = tables;
  const { color } = clusterColour(1);
  element("tree-section").hidden = !tree;
  if (tree) await drawJudgedTree(tree);
  /** @type {Figure[]} */
  const byRate = JSON.parse(await unpack("packed", "deflate"));
  await Promise.all(byRate.map((figure) => drawFigure(element("rates"), figure)));
  element("first-rate").hidden = byRate.length === 0;
  element("first-rate").textContent = `The plots below are for mu = ${result.model_mu}.`;
  const curve = { x: topology.mu, y: topology.p_wrong, mode: "lines", line: { color } };
  const here = { x: [result.model_mu], y: [result.p_wrong], marker: { size: 10 } };
  await plot("topology", [curve, here], titledAxes("mu", "Probability", "log"));
  const bars = { type: "bar", x: differences.symmetric_difference, y: differences.share };
  await plot("differences", [{ ...bars, marker: { color } }], titledAxes("Clades", "Share"));
  const density = { x: two.error, y: two.density, mode: "lines", line: { color } };
  await plot("two-leaves", [density], titledAxes("Error", "Density"));
  const contours = {
    type: "contour",
    x: three.cherry_error,
    y: three.root_error,
    z: three.approximate_density,
    colorscale: [[0, "#fff"], [1, color]],
  };
  await plot("three-leaves", [contours], titledAxes("Error of the cherry", "Error of the root"));
}

showReliability();
