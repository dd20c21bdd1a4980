/* global FRAME, clusterColour, element, plainText, plot, startPage */

/**
 * @param {RankedSample} sample
 * @param {number} index
 * @returns {Trace[]}
 */
function sampleTraces({ trees, mean, hull }, index) {
  const { color } = clusterColour(index + 1);
  const name = plainText(trees.name);
  const shared = { name, legendgroup: name, showlegend: false, hoverinfo: "name" };
  const star = { color, symbol: "star", size: 16, line: { color: "#1d2329", width: 1 } };
  const dot = { color, size: 4, opacity: 0.5 };
  return [
    { ...trees, ...shared, showlegend: true, mode: "markers", marker: dot },
    { ...hull, ...shared, mode: "lines", fill: "toself", opacity: 0.5, line: { color } },
    { ...mean, ...shared, mode: "markers", marker: star },
  ];
}

/**
 * @param {RankedSample} sample
 * @param {number} index
 * @returns {Promise<unknown>}
 */
function drawTrees({ trees, drawings }, index) {
  const heading = document.createElement("h2");
  heading.textContent = `${trees.name}: the mean${drawings.length > 1 ? " and the boundary" : ""}`;
  const figure = document.createElement("div");
  figure.id = `trees-${index}`;
  figure.className = "plot";
  element("drawings").append(heading, figure);
  const grid = { rows: 1, columns: drawings.length, pattern: "independent" };
  /** @type {Record<string, object | boolean>} */
  const layout = { showlegend: false, grid };
  const line = { color: clusterColour(index + 1).color, width: 1.2 };
  const traces = drawings.map((drawing, i) => {
    const axis = i === 0 ? "" : i + 1;
    layout[`xaxis${axis}`] = { ...FRAME, showticklabels: false, title: { text: drawing.name } };
    layout[`yaxis${axis}`] = { ...FRAME, showticklabels: i === 0 };
    const axes = { xaxis: `x${axis}`, yaxis: `y${axis}` };
    return { ...drawing, ...axes, mode: "lines", line, hoverinfo: "skip" };
  });
  return plot(figure.id, traces, layout);
}

/** @returns {Promise<void>} */
async function showRanked() {
  /** @type {{result: {samples: RankedSample[]}}} */
  const { result } = await startPage();
  const { samples } = result;
  element("signed-section").hidden = samples[0].signed_distances.length === 0;
  await plot("map", samples.flatMap(sampleTraces), {
    xaxis: { ...FRAME },
    yaxis: { ...FRAME, scaleanchor: "x" },
  });
  const histograms = samples.map((sample, i) => ({
    type: "histogram",
    name: plainText(sample.trees.name),
    x: sample.signed_distances,
    histnorm: "probability",
    nbinsx: 60,
    opacity: 0.6,
    marker: { color: clusterColour(i + 1).color },
  }));
  const axes = { xaxis: { ...FRAME }, yaxis: { ...FRAME } };
  await plot("signed", histograms, { ...axes, barmode: "overlay" });
  await Promise.all(samples.map(drawTrees));
}

showRanked();
