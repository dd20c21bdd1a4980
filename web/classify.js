/* global HEIGHT, addRow, clusterColour, drawView, element, plainText, startPage */

/**
 * @param {(number | null)[][]} regions
 * @param {number} groups
 * @returns {object}
 */
function regionTrace(regions, groups) {
  const cell = 1 / regions.length;
  const colorscale = Array.from({ length: groups }, (_, i) => clusterColour(i + 1).color).flatMap(
    (colour, i) => [[i / groups, colour], [(i + 1) / groups, colour]]
  );
  return {
    type: "heatmap",
    z: regions,
    x0: cell / 2,
    dx: cell,
    y0: (HEIGHT * cell) / 2,
    dy: HEIGHT * cell,
    zmin: -0.5,
    zmax: groups - 0.5,
    colorscale,
    opacity: 0.2,
    showscale: false,
    hoverinfo: "skip",
  };
}

/** @returns {Promise<void>} */
async function showClassification() {
  /** @type {{result: Classification}} */
  const { result } = await startPage();
  const { groups, predictions, view } = result;
  addRow("confusion", ["", ...groups]);
  groups.forEach((name, i) => addRow("confusion", [name, ...result.confusion[i]]));
  element("predictions-section").hidden = predictions.tree.length === 0;
  predictions.tree.forEach((name, i) => {
    const share = `${Math.round(100 * predictions.vote_share[i])}%`;
    addRow("predictions", [name, predictions.predicted[i], share]);
  });
  const fresh = {
    name: "New trees",
    x: predictions.x,
    y: predictions.y,
    text: predictions.tree.map(plainText),
    mode: "markers",
    marker: { color: "#1d2329", symbol: "x", size: 9 },
    hoverinfo: "text",
  };
  const regions = view.regions || [];
  await drawView(view, result.held_out, groups, {
    under: regions.length > 0 ? [regionTrace(regions, groups.length)] : [],
    over: predictions.x ? [fresh] : [],
    caption:
      regions.length > 0
        ? "Shading shows what the nearest trees in this picture would vote, which is the vote " +
          "under the projective distance; with one neighbour it is the Voronoi diagram."
        : "",
  });
}

showClassification();
