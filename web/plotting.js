/* exported element, startPage, addRow, plainText, clusterColour, plot, FRAME */
"use strict";

/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];

const FRAME = { zeroline: false, showgrid: false, mirror: true, linecolor: "#b4bcc4" };

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Unpacks and runs the copy of plotly.js that is inside the page.
 * @returns {Promise<void>}
 */
async function loadPlotly() {
  const packed = Uint8Array.from(atob(element("plotly-source").innerHTML), (c) => c.charCodeAt(0));
  const stream = new Response(packed).body;
  if (!stream) return;
  const script = document.createElement("script");
  script.text = await new Response(stream.pipeThrough(new DecompressionStream("gzip"))).text();
  document.head.append(script);
}

/**
 * Reads the embedded data, says where they came from, and gets ready to plot.
 * @returns {Promise<{result: any, tables: any}>}
 */
async function startPage() {
  const result = JSON.parse(element("result").innerHTML);
  element("provenance").textContent =
    `Made by treeatlas ${result.version} with seed ${result.seed}: ${result.command}`;
  await loadPlotly();
  return { result, tables: JSON.parse(element("tables").innerHTML) };
}

/**
 * @param {string} id of a table's body
 * @param {(string | number)[]} cells
 * @param {string} [newick] a tree to fold away in one more cell
 */
function addRow(id, cells, newick) {
  const row = /** @type {HTMLTableSectionElement} */ (element(id)).insertRow();
  for (const text of cells) row.insertCell().textContent = String(text);
  if (newick === undefined) return;
  const details = row.insertCell().appendChild(document.createElement("details"));
  details.appendChild(document.createElement("summary")).textContent = "Newick";
  details.appendChild(document.createElement("code")).textContent = newick;
}

/**
 * Keeps plotly.js from reading markup in the user's text.
 * @param {string} text
 * @returns {string}
 */
function plainText(text) {
  return text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
}

/**
 * @param {number} cluster from 1
 * @returns {{color: string, symbol: string}}
 */
function clusterColour(cluster) {
  const symbol = cluster > COLOURS.length ? "diamond" : "circle";
  return { color: COLOURS[(cluster - 1) % COLOURS.length], symbol };
}

/**
 * @param {string} id of the element to draw in
 * @param {object[]} traces
 * @param {object} layout
 * @returns {Promise<unknown>}
 */
function plot(id, traces, layout) {
  const common = {
    font: { family: "system-ui, sans-serif", color: "#1d2329" },
    legend: { orientation: "h", x: 0, y: 1.01, yanchor: "bottom", itemsizing: "constant" },
    margin: { l: 55, r: 10, t: 55, b: 45 },
    hovermode: "closest",
  };
  return Plotly.newPlot(id, traces, Object.assign(common, layout), {
    displaylogo: false,
    modeBarButtonsToRemove: ["lasso2d", "select2d"],
    responsive: true,
    showSendToCloud: false,
    toImageButtonOptions: { format: "svg", filename: id },
  });
}
