/* global AgreedTree, CONFLICT_INK, addButton, asPercent, clusterColour, control, drawTree,
   element, parseNewick, setOptions, showAtlas, widestLabel */

/** Among more parts than this, those that a rival does not group share one line. */
const MOST_LISTED_PARTS = 10;

/**
 * @param {number} rival
 * @returns {string}
 */
function letterOf(rival) {
  return String.fromCharCode(65 + rival);
}

/**
 * @param {number} share that is not zero, and so should not read as 0%
 * @returns {string}
 */
function smallPercent(share) {
  return share < 0.005 ? "under 1%" : asPercent(share);
}

/**
 * @param {Conflict} conflict
 * @returns {number} the share of the trees that have none of the rivals
 */
function shareOfOthers({ rivals }) {
  return Math.max(0, 1 - rivals.reduce((sum, { frequency }) => sum + frequency, 0));
}

/**
 * @param {Conflict} conflict
 * @param {number} rank
 * @returns {Colouring}
 */
function conflictColouring(conflict, rank) {
  const { title, rivals, rivalOf } = conflict;
  const levels = rivals.map(({ frequency }, i) => `${letterOf(i)} (${smallPercent(frequency)})`);
  return {
    name: `conflict ${rank + 1}, ${title}`,
    levels: [...levels, `other (${smallPercent(shareOfOthers(conflict))})`, "cannot tell"],
    of: Uint8Array.from(rivalOf, Number),
    firstGrey: rivals.length,
  };
}

/**
 * A rival's small tree, with the base beside it and its groups in its colour.
 * @param {Conflict} conflict
 * @param {number} rival
 * @returns {DrawnNode[]}
 */
function rivalNodes({ parts, baseSize, mover, rivals }, rival) {
  const nodes = parseNewick(rivals[rival].newick);
  /** @type {(node: TreeNode) => boolean} */
  const isLoose = ({ parent, taxon }) => parent === 0 && taxon >= 0 && taxon !== mover;
  const loose = parts.length > MOST_LISTED_PARTS ? nodes.filter(isLoose).length : 0;
  const ink = { stroke: clusterColour(rival + 1).color, "stroke-width": 2.5 };
  const [grey, bold] = [{ fill: "#56606a" }, { fill: CONFLICT_INK, "font-weight": 700 }];
  /** @type {DrawnNode[]} */
  const drawn = baseSize > 0 ? [{ parent: -1 }] : [];
  const top = drawn.length;
  /** @type {number[]} */
  const places = [];
  nodes.forEach((node, i) => {
    if (loose > 2 && isLoose(node)) return;
    const parent = i === 0 ? top - 1 : places[node.parent];
    const look =
      node.taxon < 0
        ? i > 0 && { edge: ink, fork: ink }
        : { label: parts[node.taxon], text: node.taxon === mover ? bold : {} };
    places[i] = drawn.push({ parent, ...look }) - 1;
  });
  if (loose > 2) drawn.push({ parent: top, label: `${loose} other groups`, text: grey });
  const base = parts.length - 1;
  if (baseSize > 0)
    drawn.push({ parent: 0, label: parts[base], text: mover === base ? bold : grey });
  return drawn;
}

/** @param {Conflict} conflict */
function showRivals(conflict) {
  const { finding, associations, rivals, areWhole, mover, share, rivalOf } = conflict;
  const paragraphs = [finding, ...associations].map((textContent) =>
    Object.assign(document.createElement("p"), { textContent })
  );
  element("conflict-finding").replaceChildren(...paragraphs);
  const trees = rivals.map((_, i) => rivalNodes(conflict, i));
  const width = Math.max(160, widestLabel(trees.flat()) + 62);
  element("rivals").style.setProperty("--width", `${width}px`);
  element("rivals").replaceChildren();
  trees.forEach((nodes, i) => {
    const figure = element("rivals").appendChild(document.createElement("figure"));
    figure.style.borderTopColor = clusterColour(i + 1).color;
    figure.appendChild(document.createElement("figcaption")).textContent =
      `${letterOf(i)}: ${smallPercent(rivals[i].frequency)} of trees`;
    const frame = figure.appendChild(document.createElement("div"));
    frame.className = "tree";
    frame.append(drawTree(nodes, frame.offsetWidth - 16).picture);
  });
  const others = shareOfOthers(conflict);
  element("rivals-caption").textContent = [
    areWhole
      ? "Coloured branches are the groupings in dispute."
      : "No whole arrangement is common here, so each small tree shows one grouping, " +
        "whatever the rest do.",
    others >= 0.005 && `The other ${asPercent(others)} of trees have none of these.`,
    rivalOf.includes(String(rivals.length + 1)) &&
      "Percentages leave out the trees that cannot tell, such as those that lack a whole group.",
    mover !== null && "The name in bold is the one that moves.",
    `This conflict is ${smallPercent(share)} of all the disagreement.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {number} count of conflicts
 * @param {(rank: number) => void} choose
 */
function linkVerdict(count, choose) {
  for (const line of document.querySelectorAll(".verdict li")) {
    const [, number, text] = line.textContent?.match(/^\s*(\d+)\. (.*)$/s) ?? [];
    if (!(Number(number) <= count)) continue;
    line.className = "conflict";
    line.replaceChildren();
    // A press of the button reaches the line.
    addButton(line, number, () => {}).setAttribute("aria-label", `Show conflict ${number}`);
    line.appendChild(document.createElement("span")).textContent = text;
    line.addEventListener("click", () => {
      choose(Number(number) - 1);
      element("conflict-panel").scrollIntoView();
    });
  }
}

/** @param {string[]} lines */
function listDetails(lines) {
  if (lines.length === 0) return;
  const section = document.createElement("section");
  section.id = "details";
  section.appendChild(document.createElement("h2")).textContent = "In more detail";
  const list = section.appendChild(document.createElement("ul"));
  for (const line of lines) list.appendChild(document.createElement("li")).textContent = line;
  element("figures").before(section);
}

/**
 * @param {AgreedTree} tree
 * @param {boolean} rooted
 */
function explainAgreedTree(tree, rooted) {
  element("agreed-caption").textContent = [
    tree.data.conflicts.length > 0
      ? "Circles are conflicts, numbered from the largest: click one to see its rivals."
      : "No two common groupings contradict each other.",
    tree.chosen > 0 && "The page opens on the one that the map shows best.",
    "Solid branches are agreed, and small numbers are their percentages below 100.",
    tree.frame.querySelector(".unagreed") &&
      "A dashed branch only marks off a conflict or its part.",
    tree.isLarge() && "Click a blue name to unfold it.",
    rooted ? "" : "The trees are compared unrooted, so the drawn root means nothing.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Explorer} explorer */
function addConflicts({ atlas, map }) {
  const data = /** @type {Disagreement} */ (atlas.addition);
  const { conflicts } = data;
  listDetails(data.details);
  element("disagreement").hidden = data.nodes.length === 0;
  element("conflict-panel").hidden = conflicts.length === 0;
  if (data.nodes.length === 0) return;

  const first = atlas.colourings.length;
  conflicts.forEach((conflict, rank) => atlas.colourings.push(conflictColouring(conflict, rank)));
  const names = atlas.colourings.map(({ name }) => name);
  const opensOnConflict = conflicts.length > 0 && !data.hasClusters;
  setOptions("colour-choice", names, opensOnConflict ? first + data.opening : 0);
  setOptions("conflict-choice", conflicts.map(({ title }, rank) => `${rank + 1}. ${title}`));

  /** @type {(rank: number) => void} */
  const show = (rank) => {
    tree.choose(rank);
    control("conflict-choice").value = String(rank);
    if (rank >= 0) showRivals(conflicts[rank]);
  };
  /** @type {(rank: number) => void} */
  const choose = (rank) => {
    show(rank);
    control("colour-choice").value = String(first + rank);
    map.light(null);
    map.draw();
  };
  const tree = new AgreedTree(data, (rank) => {
    choose(rank);
    // On a narrow screen the rivals are below the tree.
    element("conflict-finding").scrollIntoView({ block: "nearest" });
  });
  linkVerdict(conflicts.length, choose);
  control("conflict-choice").onchange = () => choose(Number(control("conflict-choice").value));
  element("conflict-on-map").addEventListener("click", () => {
    choose(tree.chosen);
    element("explorer").scrollIntoView();
  });
  element("colour-choice").addEventListener("change", () => {
    const rank = Number(control("colour-choice").value) - first;
    if (rank >= 0) show(rank);
  });
  show(conflicts.length > 0 ? data.opening : -1);
  explainAgreedTree(tree, atlas.rooted);
}

showAtlas(addConflicts);
