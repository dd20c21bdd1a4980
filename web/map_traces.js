/* exported hullTrace, markerGroups, markerTrace, spanningTrace */
/* global SYMBOLS, clusterColour, plainText */

/**
 * One marker for each point and level, or for each point under a numeric colouring.
 * @param {Atlas} atlas
 * @param {Colouring} colouring
 * @returns {MarkerGroup[]}
 */
function markerGroups(atlas, { levels = [""], of, values, outliers, firstGrey = Infinity }) {
  /** @type {Map<number, number[]>[]} */
  const treesAt = (values ? ["NA", ""] : levels).map(() => new Map());
  atlas.pointOf.forEach((point, tree) => {
    const own = treesAt[values ? Number(values[tree] !== null) : (of?.[tree] ?? 0)];
    (own.get(point) || own.set(point, []).get(point))?.push(tree);
  });
  const groups = treesAt.map((at, level) => {
    const trees = [...at.values()];
    /** @type {(own: number[]) => number} */
    const mean = (own) => own.reduce((sum, tree) => sum + (values?.[tree] ?? 0), 0) / own.length;
    /** @type {MarkerGroup["look"]} */
    let look = clusterColour(level + 1);
    if (outliers && level === levels.length - 1) look = { color: "#1d2329", symbol: "x" };
    if (level >= firstGrey) look = { color: "#b4bcc4", symbol: SYMBOLS[level - firstGrey] };
    if (values) look = { color: level ? trees.map(mean) : "#b4bcc4", symbol: "circle" };
    const weights = trees.map((own) => own.reduce((sum, tree) => sum + atlas.weights[tree], 0));
    const name = values ? ["NA", ""][level] : levels[level];
    return { name, rank: level + 1, points: [...at.keys()], trees, weights, look };
  });
  const greyFirst = [...groups.slice(firstGrey), ...groups.slice(0, firstGrey)];
  return greyFirst.filter(({ points }) => points.length > 0);
}

/**
 * @param {Atlas} atlas
 * @param {MarkerGroup} group
 * @param {Panel} panel
 * @param {(weight: number) => number} sizeOf
 * @returns {Trace}
 */
function markerTrace(atlas, { name, rank, points, trees, weights, look }, panel, sizeOf) {
  const scale = Array.isArray(look.color) && {
    colorscale: "Viridis",
    showscale: panel.isFirst,
    colorbar: { thickness: 12, outlinewidth: 0 },
  };
  /** @type {(own: number[]) => string} */
  const label = (own) =>
    atlas.names[own[0]] + (own.length > 1 ? ` and ${own.length - 1} more` : "");
  return {
    ...panel.axes,
    name: plainText(name),
    legendgroup: name,
    legendrank: rank,
    showlegend: panel.isFirst && name !== "",
    x: points.map((point) => panel.x[point]),
    y: points.map((point) => panel.y[point]),
    text: trees.map((own) => plainText(label(own))),
    customdata: points,
    mode: "markers",
    marker: { ...look, ...scale, size: weights.map(sizeOf), opacity: 0.7, line: { width: 0 } },
    unselected: { marker: { opacity: 0.15, color: "#8a949e" } },
    hoverinfo: "text",
  };
}

/**
 * @param {number[][]} links
 * @param {Panel} panel
 * @returns {Trace}
 */
function spanningTrace(links, panel) {
  /** @type {(axis: Axis) => Axis} */
  const ends = (axis) => links.flatMap(([from, to]) => [axis[from], axis[to], null]);
  const line = { color: "#b4bcc4", width: 0.7 };
  const look = { mode: "lines", line, hoverinfo: "skip", showlegend: false };
  return { ...panel.axes, ...look, name: "spanning tree", x: ends(panel.x), y: ends(panel.y) };
}

/**
 * The convex hull, by Andrew's monotone chain.
 * @param {MarkerGroup} group
 * @param {Panel} panel
 * @returns {Trace}
 */
function hullTrace({ name, points, look }, panel) {
  const places = points
    .filter((point) => panel.x[point] !== null)
    .map((point) => [panel.x[point] ?? 0, panel.y[point] ?? 0])
    .sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const hull = [places, [...places].reverse()].flatMap((side) => {
    /** @type {number[][]} */
    const chain = [];
    for (const [x, y] of side) {
      while (chain.length > 1) {
        const [[ax, ay], [bx, by]] = chain.slice(-2);
        if ((bx - ax) * (y - ay) > (by - ay) * (x - ax)) break;
        chain.pop();
      }
      chain.push([x, y]);
    }
    return chain;
  });
  return {
    ...panel.axes,
    name: plainText(`hull of ${name}`),
    legendgroup: name,
    showlegend: false,
    x: hull.map(([x]) => x),
    y: hull.map(([, y]) => y),
    mode: "lines",
    fill: "toself",
    fillcolor: `${look.color}1a`,
    line: { color: look.color, width: 1 },
    hoverinfo: "skip",
  };
}
