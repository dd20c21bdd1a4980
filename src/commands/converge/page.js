/* global addButton, control, drawFigure, element, setOptions, showAtlas, unpack */

/**
 * Starts a row with its outcome, in a sign and a word as well as a colour.
 * @param {HTMLTableSectionElement} body
 * @param {Outcome} outcome
 * @returns {HTMLTableRowElement}
 */
function addJudgedRow(body, outcome) {
  const row = body.insertRow();
  const badge = row.insertCell().appendChild(document.createElement("span"));
  badge.className = "outcome";
  badge.textContent = { passed: "✓ Pass", failed: "✗ Fail", "not judged": "Not judged" }[outcome];
  if (outcome === "not judged") row.className = "skipped";
  else badge.classList.add(outcome);
  return row;
}

/** @param {ConvergeAddition} addition */
function listCriteria({ criteria }) {
  const [body] = /** @type {HTMLTableElement} */ (element("criteria")).tBodies;
  for (const { outcome, question, found, needed } of criteria) {
    const row = addJudgedRow(body, outcome);
    for (const text of [question, found, needed]) row.insertCell().textContent = text;
  }
  if (criteria.some(({ outcome }) => outcome === "failed"))
    document.querySelector(".verdict")?.classList.add("failed");
}

/**
 * @param {ConvergeAddition} addition
 * @param {(index: number) => void} onChoice
 * @returns {HTMLTableRowElement[]}
 */
function listParameters({ parameters, runs }, onChoice) {
  const table = /** @type {HTMLTableElement} */ (element("parameters"));
  const heading = table.createTHead().insertRow();
  const sizes = runs.map((run) => (runs.length > 1 ? `ESS, ${run}` : "ESS"));
  for (const name of ["Result", "Parameter", ...sizes, "R-hat", "Mean", "95% interval"])
    heading.appendChild(document.createElement("th")).textContent = name;
  const body = table.createTBody();
  return parameters.map((own, index) => {
    const row = addJudgedRow(body, own.outcome);
    if (own.figures === null) row.insertCell().textContent = own.name;
    else addButton(row.insertCell(), own.name, () => onChoice(index));
    const fails = [...own.lowEss, own.highRhat];
    [...own.ess, own.rhat, own.mean, own.interval].forEach((text, i) => {
      Object.assign(row.insertCell(), { textContent: text, className: fails[i] ? "failed" : "" });
    });
    return row;
  });
}

/**
 * @param {ConvergeAddition} addition
 * @param {Figure[]} figures
 * @returns {Promise<unknown>}
 */
function showParameters(addition, figures) {
  const frame = element("parameter-figures");
  const drawn = addition.parameters.filter((own) => own.figures !== null);
  /** @type {(index: number) => Promise<unknown>} */
  const show = (index) => {
    control("parameter-choice").value = String(index);
    rows.forEach((row, i) => row.toggleAttribute("aria-current", i === index));
    for (const old of Array.from(frame.querySelectorAll("div.plot"))) Plotly.purge(old.id);
    frame.replaceChildren();
    const first = drawn[index].figures ?? 0;
    return Promise.all(figures.slice(first, first + 2).map((own) => drawFigure(frame, own)));
  };
  const rows = listParameters(addition, (index) => {
    show(index);
    frame.scrollIntoView({ block: "nearest" });
  });
  setOptions(
    "parameter-choice",
    drawn.map(({ name, outcome }) => (outcome === "failed" ? `${name} (fails)` : name))
  );
  const choice = control("parameter-choice");
  choice.addEventListener("change", () => show(Number(choice.value)));
  element("parameter-part").hidden = rows.length === 0;
  /** @type {HTMLElement} */ (choice.closest(".controls")).hidden = drawn.length === 0;
  return drawn.length > 0 ? show(0) : Promise.resolve();
}

showAtlas(async ({ atlas }) => {
  const addition = /** @type {ConvergeAddition} */ (atlas.addition);
  listCriteria(addition);
  /** @type {Figure[]} */
  const figures = JSON.parse(await unpack("traces", "deflate"));
  await showParameters(addition, figures);
  await Promise.all(figures.slice(0, 2).map((own) => drawFigure(element("topology-figures"), own)));
});
