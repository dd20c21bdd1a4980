/* global addButton, addRow, control, drawFigure, element, save, setOptions, startPage, toTsv,
   unpack */

const MOST_TREES_NAMED = 30;

/** The columns that suit each kind of trees, with their headings. */
const SCORE_COLUMNS = {
  genes: {
    decisive: "Decisive genes",
    concordance: "Have it",
    concordance_rival1: "Rival 1",
    concordance_rival2: "Rival 2",
    quartets: "Quartets",
    local_posterior: "Local posterior",
    p_polytomy: "Polytomy p",
    p_unequal: "Unequal rivals p",
  },
  others: {
    frequency: "Frequency",
    transfer: "Transfer",
    concordance_rival1: "Rival 1",
    concordance_rival2: "Rival 2",
    internode_certainty: "Certainty",
  },
};

/**
 * @param {Cell} cell
 * @returns {string}
 */
function scoreText(cell) {
  if (typeof cell !== "number") return cell ?? "NA";
  if (Number.isInteger(cell)) return String(cell);
  return Math.abs(cell) < 0.001 ? cell.toExponential(0) : cell.toFixed(3);
}

/**
 * @param {ScoreTable} table
 * @param {boolean} areGenes
 */
function showBranchTable(table, areGenes) {
  const own = SCORE_COLUMNS[areGenes ? "genes" : "others"];
  const columns = { clade: "Clade", branch: "#", standing: "Standing", ...own };
  for (const heading of Object.values(columns))
    element("headings").appendChild(document.createElement("th")).textContent = heading;
  table.branch.forEach((_, row) => {
    addRow(
      "branches",
      Object.keys(columns).map((name) => scoreText(table[name][row]))
    );
  });
  element("columns").textContent = areGenes
    ? "A gene is decisive if it has a taxon in all four groups around the branch. The local " +
      "posterior is the chance that the branch is right, if genes differ by lineage sorting. " +
      "A small p says that the three arrangements, or the two rivals, are not equally common."
    : "Transfer support is 1 if every tree has the branch, and falls with the share of taxa that " +
      "must be moved. Certainty is negative if a contradicting split is commoner.";
}

/**
 * @param {ScoredBranch} branch
 * @param {Cell} joins what the branch itself joins
 */
function showTreesBehind(branch, joins) {
  /** @type {(share: number | null) => string} */
  const asShare = (share) => (share === null ? "NA" : `${(100 * share).toFixed(1)}%`);
  element("behind").replaceChildren();
  addRow("behind", [String(joins), asShare(branch.concordance), asShare(branch.quartets[0]), ""]);
  branch.rivals.forEach(({ name, concordance, trees }, i) => {
    const more = `, and ${trees.length - MOST_TREES_NAMED} more`;
    const names =
      trees.slice(0, MOST_TREES_NAMED).join(", ") + (trees.length > MOST_TREES_NAMED ? more : "");
    addRow("behind", [name, asShare(concordance), asShare(branch.quartets[i + 1]), names]);
  });
}

/**
 * @param {ScoredBranch[]} branches
 * @param {Cell[]} joins
 */
function offerRivals(branches, joins) {
  const offered = branches.filter(({ rivals }) => rivals.length > 0);
  element("behind-section").hidden = offered.length === 0;
  if (offered.length === 0) return;
  const rivalled = offered.map(({ rivals }) => rivals[0].concordance ?? 0);
  const show = () => {
    const branch = offered[Number(control("branch").value)];
    showTreesBehind(branch, joins[branch.branch - 1]);
  };
  setOptions(
    "branch",
    offered.map(({ branch, name }) => `#${branch} ${name}`),
    rivalled.indexOf(rivalled.reduce((a, b) => Math.max(a, b)))
  );
  control("branch").addEventListener("change", show);
  show();
}

/** @returns {Promise<void>} */
async function showScores() {
  /** @type {{result: Scores, tables: Record<string, ScoreTable>}} */
  const { result, tables } = await startPage();
  offerRivals(result.branches, tables.branches.joins);
  showBranchTable(tables.branches, result.kind === "genes");
  for (const [name, table] of Object.entries(tables)) {
    const columns = Object.values(table);
    const rows = () => columns[0].map((_, row) => columns.map((cells) => cells[row]));
    addButton(element("save-tables"), `${name}.tsv`, () =>
      save(`${name}.tsv`, toTsv([Object.keys(table), ...rows()]))
    );
  }
  for (const figure of JSON.parse(await unpack("packed", "deflate")))
    await drawFigure(element("figures"), figure);
  document.body.dataset.ready = "true";
}

showScores();
