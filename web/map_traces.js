/* exported hullTrace, legendTrace, markerGroups, markerLayers, markerTrace, spanningTrace */
/* global SYMBOLS, clusterColour, plainText */

/**
 * Trees that a map puts in one place share a marker, even if each has a point of its own.
 * @param {AtlasMap} map
 * @returns {number[]} for each point, the first that lies in the same place
 */
function firstInPlace({ axes }) {
  /** @type {Map<string, number>} */
  const firsts = new Map();
  return axes[0].map((_, point) => {
    const place = axes.map((axis) => axis[point]).join();
    return firsts.get(place) ?? (firsts.set(place, point) && point);
  });
}

/**
 * One marker for each place and level, or for each place under a numeric colouring.
 * @param {Atlas} atlas
 * @param {AtlasMap} map
 * @param {Colouring} colouring
 * @returns {MarkerGroup[]}
 */
function markerGroups(atlas, map, { levels = [""], of, values, outliers, firstGrey = Infinity }) {
  const firsts = firstInPlace(map);
  /** @type {Map<number, number[]>[]} */
  const treesAt = (values ? ["NA", ""] : levels).map(() => new Map());
  atlas.pointOf.forEach((point, tree) => {
    const own = treesAt[values ? Number(values[tree] !== null) : (of?.[tree] ?? 0)];
    (own.get(firsts[point]) || own.set(firsts[point], []).get(firsts[point]))?.push(tree);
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
    const isGrey = values ? level === 0 : level >= firstGrey;
    return { name, isGrey, points: [...at.keys()], trees, weights, look };
  });
  return groups.filter(({ points }) => points.length > 0);
}

/**
 * Gives each marker an area in proportion to its weight. Groups that share a place are rings, one
 * inside another, and the area that shows of each is in proportion to its own weight.
 * @param {Marker[][]} places
 * @param {number} unit the width, in pixels, of the lightest marker unless the heaviest needs room
 */
function setSizes(places, unit) {
  const totals = places.map((place) => place.reduce((sum, { weight }) => sum + weight, 0));
  const most = totals.reduce((a, b) => Math.max(a, b), 0) || 1;
  const least = places.flat().reduce((low, { weight }) => Math.min(low, weight || low), most);
  const widest = unit * Math.min(6, Math.sqrt(most / least));
  for (const place of places) {
    place.sort((a, b) => Number(a.group.isGrey) - Number(b.group.isGrey) || a.weight - b.weight);
    let [weight, size] = [0, 0];
    for (const marker of place) {
      weight += marker.weight;
      const fewestPixels = size > 0 ? size + 0.3 * unit : 0.6 * unit;
      marker.size = size = Math.max(fewestPixels, widest * Math.sqrt(weight / most));
      marker.isShared = place.length > 1;
    }
  }
}

/**
 * The markers in the order to draw them: the large under the small, and the groups well mixed, so
 * that none is painted over another. Markers that are coloured by numbers are a layer of their own.
 * @param {MarkerGroup[]} groups
 * @param {boolean} isSized
 * @param {number} panels
 * @returns {Marker[][]}
 */
function markerLayers(groups, isSized, panels) {
  /** @type {Map<number, Marker[]>} */
  const places = new Map();
  /** @type {Marker[]} */
  const markers = [];
  for (const group of groups) {
    group.points.forEach((point, i) => {
      const { color } = group.look;
      const marker = {
        group,
        point,
        trees: group.trees[i],
        color: Array.isArray(color) ? color[i] : color,
        weight: isSized ? group.weights[i] : 1,
        size: 0,
        isShared: false,
        // The multiples of the golden ratio shuffle evenly, and alike on every drawing.
        turn: (markers.length * 0.6180339887) % 1,
      };
      markers.push(marker);
      (places.get(point) || places.set(point, []).get(point))?.push(marker);
    });
  }
  setSizes([...places.values()], 7 * (markers.length > 2000 ? 0.6 : 1) * (panels > 1 ? 0.5 : 1));
  markers.sort(
    (a, b) => b.size - a.size || Number(b.group.isGrey) - Number(a.group.isGrey) || a.turn - b.turn
  );
  return ["string", "number"]
    .map((kind) => markers.filter(({ color }) => typeof color === kind))
    .filter((layer) => layer.length > 0);
}

/**
 * @param {Atlas} atlas
 * @param {Marker[]} markers
 * @param {Panel} panel
 * @returns {Trace}
 */
function markerTrace(atlas, markers, panel) {
  const scale = typeof markers[0].color === "number" && {
    colorscale: "Viridis",
    showscale: panel.isFirst,
    colorbar: { thickness: 12, outlinewidth: 0 },
  };
  /** @type {(own: number[]) => string} */
  const label = (own) =>
    atlas.names[own[0]] + (own.length > 1 ? ` and ${own.length - 1} more` : "");
  return {
    ...panel.axes,
    showlegend: false,
    x: markers.map(({ point }) => panel.x[point]),
    y: markers.map(({ point }) => panel.y[point]),
    text: markers.map(({ trees }) => plainText(label(trees))),
    customdata: markers.map(({ group }) => plainText(group.name)),
    mode: "markers",
    marker: {
      ...scale,
      color: markers.map(({ color }) => color),
      symbol: markers.map(({ group }) => group.look.symbol),
      size: markers.map(({ size }) => size),
      // A ring's colour must not show through the one inside it.
      opacity: markers.map(({ isShared }) => (isShared ? 1 : 0.75)),
      line: { color: "#fff", width: markers.length > 2000 ? 0 : 0.5 },
    },
    unselected: { marker: { opacity: 0.15, color: "#8a949e" } },
    hoverinfo: "text",
  };
}

/**
 * A group's entry in the legend, which draws nothing on the map.
 * @param {MarkerGroup} group
 * @param {boolean} isHidden
 * @returns {Trace}
 */
function legendTrace({ name, look }, isHidden) {
  const visible = isHidden ? "legendonly" : true;
  const marker = { ...look, opacity: 1 };
  return { name: plainText(name), x: [null], y: [null], mode: "markers", marker, visible };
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
