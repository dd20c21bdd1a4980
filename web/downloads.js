/* exported addButton, save, toTsv */

/**
 * @param {string} name
 * @param {string} text
 */
function save(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/**
 * Text that a spreadsheet would run as a formula gets a quote in front, as in the program's tables.
 * @param {Cell[][]} rows
 * @returns {string}
 */
function toTsv(rows) {
  /** @type {(cell: Cell) => string} */
  const spell = (cell) => {
    if (typeof cell !== "string") return cell === null || isNaN(cell) ? "NA" : String(cell);
    const text = /^'*[=+\-@\t\r]/.test(cell) ? `'${cell}` : cell;
    return /["\t\r\n]/.test(text) ? `"${text.replace(/"/g, '""')}"` : text;
  };
  return rows.map((row) => `${row.map(spell).join("\t")}\n`).join("");
}

/**
 * @param {Element} parent
 * @param {string} text
 * @param {() => unknown} action
 * @returns {HTMLButtonElement}
 */
function addButton(parent, text, action) {
  const button = parent.appendChild(document.createElement("button"));
  button.type = "button";
  button.textContent = text;
  button.addEventListener("click", action);
  return button;
}
