/* exported FRAME, SYMBOLS, addRow, clusterColour, control, element, plainText, plot,
   setOptions, startPage */
/* global addButton, save, toTsv */
"use strict";

const COLOURS = (document.body.dataset.palette || "").split(" ");
const SYMBOLS = ["circle", "diamond", "triangle-up", "square"];

/** Above so many points, a figure is drawn with WebGL if the browser has it. */
const MOST_SVG_POINTS = 5000;

const LEGEND = { orientation: "h", x: 0, y: 1.01, yanchor: "bottom", itemsizing: "constant" };
const FRAME = { zeroline: false, showgrid: false, mirror: true, linecolor: "#b4bcc4" };

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} id of a menu or a field
 * @returns {HTMLInputElement}
 */
function control(id) {
  return /** @type {HTMLInputElement} */ (element(id));
}

/**
 * @param {string} id of a menu, whose values will be positions
 * @param {string[]} names
 * @param {number} [chosen]
 */
function setOptions(id, names, chosen = 0) {
  element(id).replaceChildren(...names.map((name, i) => new Option(name, String(i))));
  control(id).value = String(chosen);
  control(id).disabled = names.length < 2;
}

/**
 * @param {string} id of an element that holds compressed text in base 64
 * @param {"gzip" | "deflate"} format
 * @returns {Promise<string>}
 */
function unpack(id, format) {
  const text = atob(element(id).textContent || "");
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  return new Response(
    new Response(bytes).body?.pipeThrough(new DecompressionStream(format))
  ).text();
}

/**
 * Reads the embedded data, says where they came from, and gets ready to plot.
 * @returns {Promise<{result: any, tables: any}>}
 */
async function startPage() {
  const result = JSON.parse(element("result").innerHTML);
  element("provenance").textContent =
    `Made by treeatlas ${result.version} with seed ${result.seed}: ${result.command}`;
  const script = document.createElement("script");
  script.text = await unpack("plotly-source", "gzip");
  document.head.append(script);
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
  const symbol = SYMBOLS[Math.floor((cluster - 1) / COLOURS.length) % SYMBOLS.length];
  return { color: COLOURS[(cluster - 1) % COLOURS.length], symbol };
}

/**
 * @param {Trace[]} traces
 * @returns {Cell[][]}
 */
function tableOfTraces(traces) {
  /** @type {(text?: string) => string} */
  const typed = (text = "") =>
    text.replace(/&lt;/g, "<").replace(/&gt;/g, ">").replace(/&amp;/g, "&");
  // A trace of one empty point is only an entry of the legend.
  const drawn = traces.filter(({ x = [] }) => x.some((at) => at !== null));
  const rows = drawn.flatMap(({ name, customdata, x = [], y = [], text, xaxis = "x" }) =>
    x.map((at, i) => {
      const series = typed(customdata?.[i] ?? name);
      return [Number(xaxis.slice(1)) || 1, series, typed(text?.[i]), at, y[i] ?? null];
    })
  );
  return [["panel", "series", "label", "x", "y"], ...rows];
}

/** @param {PlotElement} frame */
function addDownloads(frame) {
  const bar = document.createElement("div");
  bar.className = "downloads";
  frame.after(bar);
  addButton(bar, "SVG", async () => {
    // WebGL would give a bitmap.
    const data = frame.data.map((own) =>
      own.type === "scattergl" ? { ...own, type: "scatter" } : own
    );
    const size = { format: "svg", width: frame.clientWidth, height: frame.clientHeight };
    const url = await Plotly.toImage({ data, layout: frame.layout }, size);
    save(`${frame.id}.svg`, decodeURIComponent(url.slice(url.indexOf(",") + 1)));
  });
  addButton(bar, "TSV", () => save(`${frame.id}.tsv`, toTsv(tableOfTraces(frame.data))));
}

/** @type {boolean | undefined} */
let hasWebGl;

/**
 * Draws, or draws again, with buttons that save the picture and its data.
 * @param {string} id of the element to draw in
 * @param {Trace[]} traces
 * @param {object} layout
 * @returns {Promise<unknown>}
 */
function plot(id, traces, layout) {
  const frame = /** @type {PlotElement} */ (element(id));
  if (!frame.data) addDownloads(frame);
  const marked = traces.filter(({ mode }) => mode === "markers");
  if (marked.reduce((sum, { x = [] }) => sum + x.length, 0) > MOST_SVG_POINTS) {
    hasWebGl = hasWebGl ?? Boolean(document.createElement("canvas").getContext("webgl"));
    if (hasWebGl) for (const trace of marked) trace.type = "scattergl";
  }
  const common = {
    font: { family: "system-ui, sans-serif", color: "#1d2329" },
    legend: { ...LEGEND },
    margin: { l: 55, r: 10, t: 40, b: 45 },
    hovermode: "closest",
  };
  return Plotly.newPlot(id, traces, Object.assign(common, layout), {
    displaylogo: false,
    modeBarButtonsToRemove: [
      "toImage",
      "select2d",
      "autoScale2d",
      ...(id === "map" ? [] : ["lasso2d"]),
    ],
    responsive: true,
    showSendToCloud: false,
  });
}
