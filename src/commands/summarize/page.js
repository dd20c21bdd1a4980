/* global drawFigure, element, startPage, unpack */

/** @returns {Promise<void>} */
async function showSummary() {
  await startPage();
  /** @type {Figure[]} */
  const figures = JSON.parse(await unpack("packed", "deflate"));
  await Promise.all(figures.map((figure) => drawFigure(element("figures"), figure)));
  document.body.dataset.ready = "true";
}

showSummary();
