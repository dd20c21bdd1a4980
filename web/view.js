/* exported drawView, HEIGHT */
/* global FRAME, clusterColour, element, plainText, plot */

const HEIGHT = Math.sqrt(3) / 2;
const HIDDEN = { visible: false };

const CAPTIONS = {
  triangle:
    "Each point is a tree, placed by the shares of its three edges in its length: it lies near " +
    "the corner of its longest edge. With a normal sample on top, a point near the top is a " +
    "tumour whose samples share most of their mutations.",
  "four-leaf":
    "Each spoke is a topology, and a tree lies out along it by the length of its internal edge; " +
    "a tree with none is at the middle. Points are spread sideways only so that they can be seen.",
  map: "Each point is a tree, on the first two principal coordinates, which have one scale.",
};

/**
 * Lines from one place to others, with a label at the end of each.
 * @param {number[][]} path
 * @param {number[][]} ends
 * @param {string[]} labels
 * @returns {{trace: object, annotations: object[]}}
 */
function skeleton(path, ends, labels) {
  const trace = {
    x: path.map((place) => place[0]),
    y: path.map((place) => place[1]),
    mode: "lines",
    line: { color: "#56606a", width: 1 },
    hoverinfo: "skip",
    showlegend: false,
  };
  const annotations = ends.map(([x, y], i) => ({
    x,
    y,
    text: plainText(labels[i]),
    showarrow: false,
    yanchor: i === 0 ? "bottom" : "top",
    yshift: i === 0 ? 8 : -14,
  }));
  return { trace, annotations };
}

/**
 * @param {View} view
 * @param {number} reach the distance of the farthest tree from the middle
 * @returns {{traces: object[], layout: object}}
 */
function backdrop(view, reach) {
  if (view.kind === "map") {
    const xaxis = Object.assign({ title: "Principal coordinate 1" }, FRAME);
    const yaxis = Object.assign({ title: "Principal coordinate 2", scaleanchor: "x" }, FRAME);
    return { traces: [], layout: { xaxis, yaxis } };
  }
  const corners = [[0.5, HEIGHT], [0, 0], [1, 0]];
  const tips = [[0, reach], [-HEIGHT * reach, -reach / 2], [HEIGHT * reach, -reach / 2]];
  const { trace, annotations } =
    view.kind === "triangle"
      ? skeleton([...corners, corners[0]], corners, view.labels)
      : skeleton(tips.flatMap((tip) => [[0, 0], tip]), tips, view.labels);
  const yaxis = Object.assign({ scaleanchor: "x" }, HIDDEN);
  return { traces: [trace], layout: { xaxis: HIDDEN, yaxis, annotations } };
}

/**
 * @param {PlacedTrees} trees
 * @param {string[]} groups
 * @param {number} spread how far a point may be moved sideways
 * @returns {object[]}
 */
function groupTraces(trees, groups, spread) {
  const GOLDEN = (Math.sqrt(5) - 1) / 2;
  return groups.map((name, group) => {
    const members = trees.group.flatMap((own, i) => (own === name ? [i] : []));
    const places = members.map((i) => {
      const [x, y] = [trees.x[i], trees.y[i]];
      if (x === null || y === null) return [null, null];
      // Each group has its own lane beside the spoke.
      const aside = spread * ((group + 0.8 * ((i * GOLDEN) % 1) + 0.1) / groups.length - 0.5);
      const angle = x === 0 && y === 0 ? i : Math.atan2(y, x);
      return [x - aside * Math.sin(angle), y + aside * Math.cos(angle)];
    });
    const crowded = trees.tree.length > 500;
    return {
      name: plainText(name),
      x: places.map((place) => place[0]),
      y: places.map((place) => place[1]),
      text: members.map((i) => plainText(trees.tree[i])),
      mode: "markers",
      marker: Object.assign(
        { size: crowded ? 4 : 9, opacity: crowded ? 0.45 : 0.8 },
        clusterColour(group + 1)
      ),
      hoverinfo: "text+name",
      cliponaxis: false,
    };
  });
}

/**
 * Draws the groups in the element "view", over the traces `under` and below those `over`.
 * @param {View} view
 * @param {PlacedTrees} trees
 * @param {string[]} groups
 * @param {{under?: object[], over: object[], caption: string}} extra
 * @returns {Promise<unknown>}
 */
function drawView(view, trees, groups, extra) {
  const reach =
    trees.x.map((x, i) => Math.hypot(x || 0, trees.y[i] || 0)).reduce((a, b) => Math.max(a, b));
  const { traces, layout } = backdrop(view, reach || 1);
  const scale = view.kind === "four-leaf" ? ` A spoke is ${reach.toPrecision(3)} long.` : "";
  element("view-caption").textContent = `${CAPTIONS[view.kind]}${scale} ${extra.caption}`;
  if (view.trustworthiness !== null && view.continuity !== null) {
    element("view-caution").hidden = Math.min(view.trustworthiness, view.continuity) > 0.95;
    element("view-caution").textContent =
      `This map misleads (trustworthiness ${view.trustworthiness.toFixed(3)}, continuity ` +
      `${view.continuity.toFixed(3)}). The results use the true distances.`;
  }
  const points = groupTraces(trees, groups, view.kind === "four-leaf" ? reach / 8 : 0);
  return plot("view", [...(extra.under || []), ...traces, ...points, ...extra.over], layout);
}
