/* exported MapView */
/* global FRAME, LEGEND, control, element, figureLayout, hullTrace, legendTrace, markerGroups,
   markerLayers, markerTrace, plainText, plot, seriesTrace, setOptions, spanningTrace */

const GRID_AXES = 6;

/**
 * @param {Axis[]} axes
 * @returns {number} the farthest that any is from 0
 */
function reachOf(axes) {
  return axes.flat().reduce((/** @type {number} */ most, x) => Math.max(most, Math.abs(x ?? 0)), 0);
}

/**
 * Three axes from the side that the sliders choose, without perspective, so that one scale holds.
 * @param {Axis[]} axes
 * @returns {View}
 */
function solidView(axes) {
  const [turn, tilt] = ["turn", "tilt"].map((id) => (Number(control(id).value) * Math.PI) / 180);
  const across = [Math.cos(turn), 0, Math.sin(turn)];
  const up = [Math.sin(turn) * Math.sin(tilt), Math.cos(tilt), -Math.cos(turn) * Math.sin(tilt)];
  /** @type {(way: number[]) => Axis} */
  const along = (way) =>
    axes[0].map((x, i) => (x === null ? x : way.reduce((s, w, k) => s + w * (axes[k][i] ?? 0), 0)));
  const reach = reachOf(axes.slice(0, 3));
  const ends = [0, 1, 2].map((k) => ({ x: reach * across[k], y: reach * up[k] }));
  const line = { color: "#8a949e", width: 1 };
  const axis = () => ({ visible: false, range: [-1.15 * reach, 1.15 * reach] });
  return {
    panels: [{ x: along(across), y: along(up), axes: {}, isFirst: true }],
    quality: "3",
    layout: {
      xaxis: axis(),
      yaxis: { ...axis(), scaleanchor: "x" },
      shapes: ends.map(({ x, y }) => ({ type: "line", x0: -x, y0: -y, x1: x, y1: y, line })),
      annotations: ends.map((end, k) => ({
        ...end,
        text: `Axis ${k + 1}`,
        showarrow: false,
        yshift: 9,
      })),
    },
  };
}

/**
 * @param {Axis[]} all
 * @returns {View}
 */
function gridView(all) {
  const axes = all.slice(0, GRID_AXES);
  const side = axes.length - 1;
  const ends = axes.map((axis) => {
    const known = axis.map((x) => x ?? 0);
    return [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))];
  });
  const half = 0.56 * Math.max(...ends.map(([low, high]) => high - low));
  const ranges = ends.map(([low, high]) => [(low + high) / 2 - half, (low + high) / 2 + half]);
  /** @type {View} */
  const view = { panels: [], quality: String(axes.length), layout: {} };
  for (let row = 0; row < side; ++row) {
    for (let col = 0; col <= row; ++col) {
      const id = view.panels.length === 0 ? "" : view.panels.length + 1;
      /** @type {(place: number, title: string) => object} */
      const axis = (place, title) => ({
        ...FRAME,
        domain: [(place + 0.03) / side, (place + 0.97) / side],
        showticklabels: false,
        title: { text: title },
      });
      const [xaxis, yaxis] = [`x${id}`, `y${id}`];
      const [below, beside] = [
        row === side - 1 ? `Axis ${col + 1}` : "",
        col ? "" : `Axis ${row + 2}`,
      ];
      view.layout[`xaxis${id}`] = { ...axis(col, below), range: ranges[col], anchor: yaxis };
      view.layout[`yaxis${id}`] = {
        ...axis(side - 1 - row, beside),
        range: ranges[row + 1],
        anchor: xaxis,
        scaleanchor: xaxis,
      };
      view.panels.push({
        x: axes[col],
        y: axes[row + 1],
        axes: { xaxis, yaxis },
        isFirst: id === "",
      });
    }
  }
  return view;
}

/**
 * Breaks text into lines for plotly.js, which would let it run off a narrow screen.
 * @param {string} text
 * @param {number} room in pixels
 * @returns {string}
 */
function wrapped(text, room) {
  const letters = Math.max(20, Math.floor(room / 7.5));
  const lines = text.match(new RegExp(`.{1,${letters}}(?= |$)|\\S+`, "gu")) || [];
  return lines.map((line) => plainText(line.trim())).join("<br>");
}

/**
 * @param {AtlasMap} map
 * @returns {View}
 */
function flatView({ axes, meanings = [], backdrop }) {
  /** @type {(axis: number, room: number) => object} */
  const titled = (axis, room) => {
    const text = `Axis ${axis + 1}${meanings[axis] ? `: ${meanings[axis]}` : ""}`;
    return { ...FRAME, automargin: true, title: { text: wrapped(text, room) } };
  };
  const { clientWidth, clientHeight } = element("map");
  const [x, y] = ["x-axis", "y-axis"].map((id) => Number(control(id).value));
  const up = axes[y] || axes[0].map(() => 0);
  const pair = `${Math.min(x, y)},${Math.max(x, y)}`;
  return {
    panels: [{ x: axes[x], y: up, axes: {}, isFirst: true }],
    quality: pair === "0,1" ? String(Math.min(2, axes.length)) : pair,
    layout: backdrop
      ? { ...figureLayout(backdrop) }
      : {
          xaxis: titled(x, clientWidth - 90),
          yaxis: { ...titled(y, clientHeight - 150), scaleanchor: "x" },
        },
  };
}

/** The map with its controls. */
class MapView {
  /**
   * @param {Atlas} atlas
   * @param {(trees: number[], how: "click" | "lasso") => void} onPick
   */
  constructor(atlas, onPick) {
    this.atlas = atlas;
    this.onPick = onPick;
    /** @type {Set<number> | null} the trees that stand out */
    this.lit = null;
    /** @type {(Marker[] | undefined)[]} for each trace */
    this.markers = [];
    /** @type {Set<string>} the groups that were switched off in the legend */
    this.hidden = new Set();
    /** @type {string[]} the legend's groups, which are the first traces */
    this.listed = [];
    this.colouring = atlas.colourings[0];
    /** @type {Promise<unknown>} */
    this.drawn = Promise.resolve();
    setOptions(
      "map-choice",
      atlas.maps.map(({ name }) => name)
    );
    setOptions(
      "colour-choice",
      atlas.colourings.map(({ name }) => name)
    );
    const links = atlas.maps[0].links.length;
    Object.assign(control("spanning"), {
      checked: links > 0 && links < 1500,
      disabled: links === 0,
    });
    this.offerViews();
    element("map-choice").addEventListener("change", () => this.offerViews());
    const ids = ["map-choice", "view-choice", "x-axis", "y-axis", "turn", "tilt", "colour-choice"];
    for (const id of [...ids, "sized", "spanning", "hulls"]) {
      element(id).addEventListener("change", () => this.draw(id));
    }
  }

  /** @returns {AtlasMap} */
  map() {
    return this.atlas.maps[Number(control("map-choice").value)];
  }

  offerViews() {
    const { axes, meanings = [], solid, backdrop } = this.map();
    const views = ["Two axes", "3-D", "Grid of axes"];
    setOptions("view-choice", views.slice(0, axes.length > 2 ? 3 : solid ? 2 : 1));
    const names = Array.from({ length: Math.max(2, axes.length) }, (_, i) =>
      meanings[i] ? `${i + 1}: ${meanings[i]}` : String(i + 1)
    );
    setOptions("x-axis", names.slice(0, axes.length));
    setOptions("y-axis", names, 1);
    /** @type {HTMLElement} */ (element("axis-controls").parentElement).hidden = Boolean(backdrop);
  }

  /** @param {string} key of the view's quality */
  describe(key) {
    const { quality, estimated, backdrop } = this.map();
    const status = element("view-quality");
    status.hidden = Boolean(backdrop);
    if (backdrop) return;
    const [trust, continuity] = quality[key];
    const isGood = Math.min(trust, continuity) > 0.95;
    const about = estimated && key.includes(",") ? "about " : "";
    status.className = isGood ? "fine" : "caution";
    status.textContent =
      `${control("view-choice").value === "0" ? "This view" : `These ${key} axes together`}: ` +
      `trustworthiness ${about}${trust.toFixed(about ? 2 : 3)}, ` +
      `continuity ${about}${continuity.toFixed(about ? 2 : 3)}. ` +
      (isGood ? "It can be trusted." : "It misleads.");
  }

  /**
   * @param {string} changed the control
   * @returns {View}
   */
  view(changed) {
    const [x, y] = [control("x-axis"), control("y-axis")];
    if (x.value === y.value) (changed === "x-axis" ? y : x).value = x.value === "0" ? "1" : "0";
    const kind = Number(control("view-choice").value);
    element("axis-controls").hidden = kind !== 0;
    element("turn-controls").hidden = kind !== 1;
    const map = this.map();
    return kind === 0
      ? flatView(map)
      : kind === 1
        ? solidView(map.solid || map.axes)
        : gridView(map.axes);
  }

  /**
   * @param {string} [changed] the control
   * @returns {Promise<unknown>}
   */
  draw(changed = "") {
    const { atlas } = this;
    const { links, backdrop } = this.map();
    const { panels, layout, quality } = this.view(changed);
    const colouring = atlas.colourings[Number(control("colour-choice").value)];
    if (colouring !== this.colouring) this.hidden.clear();
    this.colouring = colouring;
    const all = markerGroups(atlas, this.map(), colouring);
    const listed = all.filter(({ name }) => name !== "");
    const groups = all.filter(({ name }) => !this.hidden.has(name));
    const hulls = control("hulls").checked && !colouring.values ? groups : [];
    const marked = markerLayers(groups, control("sized").checked, panels.length);
    /** @type {[Trace, Marker[]?][]} */
    const layers = listed.map((group) => [legendTrace(group, this.hidden.has(group.name))]);
    for (const panel of panels) {
      if (control("spanning").checked) layers.push([spanningTrace(links, panel)]);
      for (const group of hulls)
        if (group.look.symbol !== "x") layers.push([hullTrace(group, panel)]);
      for (const markers of marked) layers.push([markerTrace(atlas, markers, panel), markers]);
    }
    for (const series of backdrop?.series || []) layers.push([seriesTrace(series)]);
    this.listed = listed.map(({ name }) => name);
    this.markers = layers.map(([, markers]) => markers);
    const traces = layers.map(([trace, markers]) => ({
      ...trace,
      selectedpoints: this.litIn(markers),
    }));
    this.describe(quality);
    const text = wrapped(`${colouring.name}:`, element("map").clientWidth - 90);
    const title = { text, side: text.length > 20 ? "top" : "left" };
    const legend = { ...LEGEND, title, itemdoubleclick: false };
    const options = { ...layout, legend, dragmode: "lasso", showlegend: true };
    this.drawn = this.drawn.then(() => plot("map", traces, options)).then(() => this.listen());
    return this.drawn;
  }

  /**
   * @param {Marker[] | undefined} markers
   * @returns {number[] | null}
   */
  litIn(markers) {
    const { lit } = this;
    if (!lit || !markers) return null;
    return [...markers.keys()].filter((i) => markers[i].trees.some((tree) => lit.has(tree)));
  }

  /** @param {number[] | null} trees */
  light(trees) {
    this.lit = trees && new Set(trees);
    const selectedpoints = this.markers.map((markers) => this.litIn(markers));
    this.drawn = this.drawn.then(() => Plotly.restyle("map", { selectedpoints }));
  }

  /** Each drawing forgets the listeners of the last. */
  listen() {
    const map = /** @type {PlotElement} */ (element("map"));
    /** @type {(points: PickedPoint[]) => number[]} */
    const treesOf = (points) =>
      points.flatMap((at) => this.markers[at.curveNumber]?.[at.pointNumber].trees ?? []);
    map.on("plotly_click", (event) => this.onPick(treesOf(event?.points ?? []), "click"));
    map.on("plotly_selected", (event) => {
      if (event)
        this.onPick(
          [...new Set(treesOf(event.points))].sort((a, b) => a - b),
          "lasso"
        );
    });
    map.on("plotly_deselect", () => this.light(null));
    map.on("plotly_legendclick", (event) => {
      const name = this.listed[event?.curveNumber ?? -1];
      if (name === undefined) return true;
      if (!this.hidden.delete(name)) this.hidden.add(name);
      this.draw();
      return false;
    });
  }
}
