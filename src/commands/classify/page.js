/* global addRow, clusterColour, drawFigure, element, startPage, unpack */

/**
 * @param {(number | null)[][]} regions
 * @param {number} groups
 * @returns {Trace}
 */
function regionTrace(regions, groups) {
  const height = Math.sqrt(3) / 2;
  const cell = 1 / regions.length;
  const colorscale = Array.from({ length: groups }, (_, i) => clusterColour(i + 1).color).flatMap(
    (colour, i) => [
      [i / groups, colour],
      [(i + 1) / groups, colour],
    ]
  );
  return {
    type: "heatmap",
    z: regions,
    x0: cell / 2,
    dx: cell,
    y0: (height * cell) / 2,
    dy: height * cell,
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
  const [figure] = JSON.parse(await unpack("packed", "deflate"));
  const regions = view.regions || [];
  const under = regions.length > 0 ? [regionTrace(regions, groups.length)] : [];
  await drawFigure(element("figure"), figure, under);
  document.body.dataset.ready = "true";
}

showClassification();
