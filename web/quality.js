/* exported drawQuality */
/* global clusterColour, plot */

/**
 * @param {Exploration["map"]} map
 * @returns {Promise<unknown>}
 */
function drawQuality(map) {
  /** @type {(name: string, values: number[], look: number, symbol: string) => object} */
  const curve = (name, values, look, symbol) => ({
    name,
    x: values.map((_, i) => i + 1),
    y: values,
    mode: "lines+markers",
    marker: { color: clusterColour(look).color, symbol, size: 7 },
    cliponaxis: false,
  });
  const lowest = Math.min(0.9, ...map.trustworthiness, ...map.continuity);
  const threshold = { color: "#56606a", dash: "dash", width: 1 };
  const curves = [
    curve("Trustworthiness", map.trustworthiness, 1, "circle"),
    curve("Continuity", map.continuity, 6, "square"),
  ];
  return plot("quality", curves, {
    xaxis: { title: "Dimensions", dtick: 1, showgrid: false },
    yaxis: { range: [lowest - 0.02, 1], hoverformat: ".3f" },
    shapes: [{ type: "line", xref: "paper", x0: 0, x1: 1, y0: 0.95, y1: 0.95, line: threshold }],
  });
}
