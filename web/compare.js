/* global addRow, clusterColour, drawView, element, plainText, plot, startPage */

/**
 * The distances between the farthest two groups' resampled centres, and within each.
 * @param {Comparison} result
 * @param {ComparisonTables["bootstrap"]} table
 * @returns {Promise<unknown>}
 */
function drawBootstrap(result, table) {
  const names = result.groups.map((group) => group.name);
  const farthest = result.pairs.reduce((a, b) =>
    b.centroid_distance > a.centroid_distance ? b : a
  );
  const [first, second] = farthest.groups;
  const widest = table.distance.reduce((a, b) => Math.max(a, b)) || 1;
  /** @type {(a: string, b: string) => object} */
  const histogram = (a, b) => ({
    name: a === b ? `Within ${plainText(a)}` : "Between",
    type: "histogram",
    x: table.distance.filter((_, i) => table.group1[i] === a && table.group2[i] === b),
    xbins: { start: 0, size: widest / 40 },
    marker: { color: a === b ? clusterColour(names.indexOf(a) + 1).color : "#56606a" },
    opacity: 0.6,
  });
  const x = result.centroid_distance;
  const line = { color: "#1d2329", dash: "dash", width: 1 };
  const traces = [histogram(first, first), histogram(second, second), histogram(first, second)];
  return plot("bootstrap", traces, {
    barmode: "overlay",
    xaxis: { title: "Distance between centres", rangemode: "tozero" },
    yaxis: { title: "Replicates" },
    shapes: [{ type: "line", yref: "paper", x0: x, x1: x, y0: 0, y1: 1, line }],
  });
}

/**
 * @param {string[]} names
 * @param {NonNullable<ComparisonTables["distributions"]>} table
 * @returns {Promise<unknown>}
 */
function drawDistributions(names, table) {
  element("distributions-section").hidden = false;
  const traces = names.map((name, group) => {
    const bins = table.group.flatMap((own, i) => (own === name ? [i] : []));
    return {
      name: plainText(name),
      x: bins.map((i) => (table.from[i] + table.to[i]) / 2),
      y: bins.map((i) => table.share[i]),
      mode: "lines",
      line: { shape: "hvh", color: clusterColour(group + 1).color },
    };
  });
  const layout = { xaxis: { title: "Distance" }, yaxis: { title: "Share of pairs" } };
  return plot("distributions", traces, layout);
}

/** @returns {Promise<void>} */
async function showComparison() {
  /** @type {{result: Comparison, tables: ComparisonTables}} */
  const { result, tables } = await startPage();
  const names = result.groups.map((group) => group.name);
  for (const { name, trees, variance, newick } of result.groups) {
    addRow("groups", [name, trees, Math.sqrt(variance).toPrecision(3)], newick);
  }
  const centres = names.map((name, i) => ({
    name: `Centre of ${plainText(name)}`,
    x: [tables.groups.x[i]],
    y: [tables.groups.y[i]],
    mode: "markers",
    marker: { color: clusterColour(i + 1).color, symbol: "star", size: 18, line: { width: 1 } },
    hoverinfo: "name",
    showlegend: false,
  }));
  const caption = result.view.kind === "map" ? "" : `Stars are the groups' ${result.centres}.`;
  await drawView(result.view, tables.trees, names, { over: centres, caption });
  await drawBootstrap(result, tables.bootstrap);
  if (tables.distributions) await drawDistributions(names, tables.distributions);
}

showComparison();
