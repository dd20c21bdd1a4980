/* exported showAtlas */
/* global Explorer, addButton, asPercent, drawFigure, element, startPage, unpack */

/**
 * @param {string} title
 * @param {string[]} columns
 * @param {Cell[][]} rows
 * @returns {HTMLTableSectionElement} its body
 */
function addTable(title, columns, rows) {
  const section = element("tables-shown").appendChild(document.createElement("section"));
  section.appendChild(document.createElement("h2")).textContent = title;
  const table = section.appendChild(document.createElement("table"));
  const heading = table.createTHead().insertRow();
  for (const name of columns) heading.appendChild(document.createElement("th")).textContent = name;
  const body = table.createTBody();
  for (const cells of rows) {
    const row = body.insertRow();
    for (const cell of cells) {
      const isLong = typeof cell === "number" && !Number.isInteger(cell);
      row.insertCell().textContent = String(isLong ? Number(cell.toPrecision(3)) : (cell ?? "NA"));
    }
  }
  return body;
}

/**
 * @param {Atlas} atlas
 * @param {Explorer} explorer
 */
function listClades({ clades, cladeGroups, taxa }, explorer) {
  if (clades.length === 0) return;
  const rows = clades.map((clade) => {
    const names = clade.taxa.slice(0, 5).map((taxon) => taxa[taxon]);
    const more = clade.taxa.length > 5 ? ` and ${clade.taxa.length - 5} more` : "";
    const shares = clade.frequencies.map((f) => (f === null ? f : asPercent(f)));
    return [names.join(", ") + more, ...shares];
  });
  const body = addTable("The clades that differ most", ["Taxa", ...cladeGroups, ""], rows);
  clades.forEach((clade, i) => {
    addButton(body.rows[i].insertCell(), "Show", () => {
      explorer.panes[0].find(new Set(clade.taxa));
      explorer.lightClade(clade.taxa);
      element("explorer").scrollIntoView();
    });
  });
}

/**
 * @param {(explorer: Explorer) => unknown} [add] a command's own part, before the map is drawn
 * @returns {Promise<void>}
 */
async function showAtlas(add) {
  await startPage();
  /** @type {Atlas} */
  const atlas = JSON.parse(await unpack("packed", "deflate"));
  const explorer = new Explorer(atlas);
  await add?.(explorer);
  for (const { title, columns, cells } of atlas.tables) {
    addTable(
      title,
      columns,
      cells[0].map((_, row) => cells.map((column) => column[row]))
    );
  }
  listClades(atlas, explorer);
  await explorer.start();
  await Promise.all(atlas.figures.map((figure) => drawFigure(element("figures"), figure)));
  document.body.dataset.ready = "true";
}
