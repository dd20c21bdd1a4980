/* global FRAME, addRow, clusterColour, element, plainText, plot, startPage */

/**
 * @param {string[]} column
 * @param {string} value
 * @returns {number[]} the rows that have it
 */
function rowsWith(column, value) {
  return column.flatMap((own, i) => (own === value ? [i] : []));
}

/**
 * @param {Convergence} result
 * @param {ConvergenceTables["trace"]} table
 * @returns {Promise<unknown>}
 */
function drawTraces(result, table) {
  const hasStates = !table.state.includes(null);
  const x = hasStates ? table.state : table.sample;
  const traces = result.runs.flatMap(({ name }, run) =>
    [1, 0].map((burnin) => {
      const rows = rowsWith(table.run, name).filter((i) => table.burnin[i] === burnin);
      return {
        name: plainText(name),
        x: rows.map((i) => x[i]),
        y: rows.map((i) => table.distance[i]),
        mode: "lines",
        line: { color: clusterColour(run + 1).color, width: 1 },
        opacity: burnin ? 0.3 : 0.8,
        legendgroup: String(run),
        showlegend: !burnin,
      };
    })
  );
  const isThinned = table.burnin.filter((burnin) => !burnin).length < result.trees;
  element("trace-caption").textContent =
    `The reference is ${result.reference}, a central tree. The pale start is the burn-in: it ` +
    "should cover the descent, and after it the runs should wander about one level." +
    (isThinned ? " Long runs are drawn from evenly spaced trees." : "");
  return plot("trace", traces, {
    xaxis: Object.assign({ title: hasStates ? "State" : "Tree" }, FRAME),
    yaxis: Object.assign({ title: `${result.metric} distance`, rangemode: "tozero" }, FRAME),
  });
}

/**
 * Every other run against the first.
 * @param {Convergence} result
 * @param {ConvergenceTables["splits"]} table
 * @returns {Promise<unknown>}
 */
function drawSplits(result, table) {
  const [first, ...others] = result.compared;
  const text = table.taxa.map((taxa, i) => {
    const start = taxa.length > 60 ? `${taxa.slice(0, 60)}…` : taxa;
    return `Split ${i + 1}, of ${table.size[i]} taxa: ${plainText(start)}`;
  });
  const traces = others.map((name, i) => ({
    name: plainText(name),
    x: table[`frequency_${first}`],
    y: table[`frequency_${name}`],
    text,
    mode: "markers",
    marker: Object.assign({ size: 7, opacity: 0.7 }, clusterColour(i + 2)),
  }));
  const limit = result.limits.max_split_difference;
  const shapes = [-limit, 0, limit].map((shift) => {
    const line = { color: "#b4bcc4", width: 1, dash: shift ? "dot" : "solid" };
    return { type: "line", layer: "below", x0: 0, x1: 1, y0: shift, y1: 1 + shift, line };
  });
  /** @type {(name: string) => object} */
  const axis = (name) =>
    Object.assign({ title: `Frequency in ${plainText(name)}`, range: [-0.03, 1.03] }, FRAME);
  const yaxis = axis(others.length > 1 ? "the other runs" : others[0]);
  return plot("splits", traces, { xaxis: axis(first), yaxis, shapes });
}

/**
 * @param {Convergence} result
 * @param {ConvergenceTables["map"]} table
 * @returns {Promise<unknown>}
 */
async function drawMaps(result, table) {
  const y = table.axis2 || table.axis1.map(() => 0);
  /** @type {(rows: number[], name: string, look: object) => object} */
  const points = (rows, name, look) => ({
    name: plainText(name),
    x: rows.map((i) => table.axis1[i]),
    y: rows.map((i) => y[i]),
    text: rows.map((i) => plainText(table.tree[i])),
    mode: "markers",
    marker: Object.assign({ size: 6, opacity: 0.6 }, look),
    hoverinfo: "text",
  });
  const layout = () => ({
    xaxis: Object.assign({ title: "Axis 1" }, FRAME),
    yaxis: Object.assign({ title: "Axis 2", scaleanchor: "x" }, FRAME),
  });
  const byRun = result.runs.map(({ name }, run) =>
    points(rowsWith(table.run, name), name, clusterColour(run + 1))
  );
  await plot("map-by-run", byRun, layout());
  const colorbar = { tickvals: [0, 1], ticktext: ["Early", "Late"], thickness: 12 };
  const byTime = { color: table.time, colorscale: "Viridis", colorbar };
  return plot("map-by-time", [points([...table.time.keys()], "", byTime)], layout());
}

/** @param {Convergence} result */
function describeMap({ map, trees }) {
  const [trust, continuity] = [map.trustworthiness, map.continuity].map((by) => by[1] ?? by[0]);
  element("map-caption").textContent =
    `Principal coordinates of ${map.trees < trees ? `an even sample of ${map.trees} of ` : ""}` +
    `the ${trees} trees kept. Converged runs overlap, and early and late trees mix. ` +
    `Trustworthiness ${trust.toFixed(2)}, continuity ${continuity.toFixed(2)}.`;
  element("map-caution").hidden = Math.min(trust, continuity) > 0.95;
  element("map-caution").textContent =
    "Two dimensions distort these distances, so runs that overlap here may still differ. " +
    "The verdict does not use the map.";
}

/** @returns {Promise<void>} */
async function showConvergence() {
  /** @type {{result: Convergence, tables: ConvergenceTables}} */
  const { result, tables } = await startPage();
  for (const run of result.runs) {
    const sizes = [run.frechet_ess, run.min_pseudo_ess, run.median_pseudo_ess];
    const cells = [run.name, run.burnin, run.trees, ...sizes.map((size) => size.toFixed(1))];
    addRow("runs", [...cells, `${run.suggested_burnin_percent}%`]);
  }
  describeMap(result);
  await drawTraces(result, tables.trace);
  await drawSplits(result, tables.splits);
  await drawMaps(result, tables.map);
}

showConvergence();
