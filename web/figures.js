/* exported drawFigure, figureLayout, seriesTrace */
/* global FRAME, addButton, clusterColour, plainText, plot, save */

/**
 * @param {Series} series
 * @returns {Trace}
 */
function seriesTrace({ name, kind, colour, opacity, x, y, labels, sizes }) {
  const plain = { color: colour < 0 ? "#8a949e" : "#1d2329", symbol: "circle" };
  const { color, symbol } = colour > 0 ? clusterColour(colour) : plain;
  const isLine = ["line", "dashes", "area"].includes(kind);
  return {
    name: plainText(name),
    showlegend: name !== "",
    x,
    y,
    opacity,
    text: labels.map(plainText),
    hoverinfo: kind === "dashes" ? "skip" : "text+x+y",
    mode: isLine ? (sizes.length > 0 ? "lines+markers" : "lines") : "markers",
    fill: kind === "area" ? "toself" : "none",
    fillcolor: color,
    line: { color, width: 1.2, dash: kind === "dashes" ? "dash" : "solid" },
    marker: {
      color,
      opacity: 1,
      size: sizes,
      symbol: kind === "stars" ? "star" : kind === "crosses" ? "x" : symbol,
      line: { color: "#1d2329", width: kind === "stars" ? 1 : 0 },
    },
    cliponaxis: false,
  };
}

/**
 * A group's points may come in several series, so that the groups take turns on top. Only the first
 * is named, and its entry in the legend stands for all those of its colour.
 * @param {Figure} figure
 * @returns {Trace[]}
 */
function figureTraces({ series }) {
  const named = series.filter(({ name, kind }) => name !== "" && kind === "points");
  return series.map((own) => {
    const first = named.find(({ colour }) => colour === own.colour);
    if (!first || own.kind !== "points" || (own.name !== "" && own !== first))
      return seriesTrace(own);
    const name = plainText(first.name);
    return { ...seriesTrace(own), name, legendgroup: name };
  });
}

/**
 * @param {Figure} figure
 * @returns {object}
 */
function figureLayout({ xTitle, yTitle, oneScale, notes }) {
  const visible = xTitle !== "";
  return {
    showlegend: true,
    xaxis: { ...FRAME, visible, title: { text: plainText(xTitle) } },
    yaxis: {
      ...FRAME,
      visible,
      title: { text: plainText(yTitle) },
      ...(oneScale && { scaleanchor: "x" }),
    },
    annotations: notes.map(({ x, y, text, above }) => ({
      x,
      y,
      text: plainText(text),
      showarrow: false,
      yanchor: above ? "bottom" : "top",
      yshift: above ? 8 : -14,
    })),
  };
}

/**
 * Shows a picture that the program has drawn, with a button that saves it.
 * @param {HTMLElement} frame
 * @param {string} svg
 */
function showPicture(frame, svg) {
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  // The title is above the frame already, and would pop up wherever a branch does not.
  picture.querySelector("title")?.remove();
  picture.style.cssText = "display: block; max-width: 100%; height: auto";
  frame.className = "picture";
  frame.append(picture);
  const bar = Object.assign(document.createElement("div"), { className: "downloads" });
  bar.style.maxWidth = `${picture.getAttribute("width")}px`;
  frame.after(bar);
  addButton(bar, "SVG", () => save(`${frame.id}.svg`, svg));
}

/**
 * @param {HTMLElement} parent
 * @param {Figure} figure
 * @param {Trace[]} [under] drawn first
 * @returns {Promise<unknown>}
 */
function drawFigure(parent, figure, under = []) {
  const section = parent.appendChild(document.createElement("section"));
  section.appendChild(document.createElement("h2")).textContent = figure.title;
  const frame = section.appendChild(document.createElement("div"));
  Object.assign(frame, { id: figure.name, className: "plot" });
  frame.setAttribute("role", "img");
  frame.setAttribute("aria-label", figure.title);
  const caption = section.appendChild(document.createElement("p"));
  Object.assign(caption, { className: "caption", textContent: figure.caption });
  if (figure.svg) return Promise.resolve(showPicture(frame, figure.svg));
  return plot(figure.name, [...under, ...figureTraces(figure)], figureLayout(figure));
}
