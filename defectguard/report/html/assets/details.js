// The panel for one file: its reasons, functions, fixes and source.

const FIRST_FUNCTIONS = 6;
const NO_SOURCE = scan.hasSources
  ? "The file could not be read."
  : "Not in this report. Scan with --embed-source to add it.";

const panel = byId("details");
const panelContent = panel.querySelector(".content");

function parseSpans(text) {
  return [...text.matchAll(/(\d+)(?:-(\d+))?/g)].map(([, start, end = start]) => [
    Number(start),
    Number(end),
  ]);
}

/** The function that the view names. Lines tell namesakes apart, or find it on their own. */
function chosenFunction(functions, spans) {
  const holds = ({ span }) => spans.length && span[0] <= spans[0][0] && spans.at(-1)[1] <= span[1];
  const named = functions.filter(({ name }) => !view.function || name === view.function);
  const [innermost] = named.filter(holds).sort((one, other) => other.span[0] - one.span[0]);
  return innermost ?? (view.function ? named[0] : undefined);
}

function showDetails() {
  const file = allFiles.find(({ path }) => path === view.file);
  fill(byId("missing"), `This report ${isWhole ? "has" : "lists"} no file ${view.file}.`).hidden = Boolean(
    file || !view.file,
  );
  if (!file) return panel.close();

  const details = detailsOf(file);
  const asked = parseSpans(view.lines);
  const chosen = chosenFunction(details.functions, asked);
  const spans = asked.length || !chosen ? asked : [chosen.span];
  const source = record("sources", file.index);
  if (!panel.open) panel.showModal();
  showPlace(file, chosen, spans);
  showFacts(file, details);
  showFunctions(file, details.functions, chosen);
  showStory(file, chosen);
  showFixes(details, chosen);
  fill(
    byId("source"),
    source === null
      ? element("p.empty", NO_SOURCE)
      : sourceListing(
          source,
          spans,
          details.functions.flatMap((each) => each.uncovered),
        ),
  );

  panelContent.scrollTop = 0;
  panelContent.focus();
  const marked = panel.querySelector(".line.marked");
  if (marked) marked.scrollIntoView({ block: "center" });
  else if (!byId("story").hidden) byId("story-title").scrollIntoView();
  else panel.querySelector("tr:has([aria-current])")?.scrollIntoView({ block: "nearest" });
}

/** Stays in sight above the content, with the ways to the code. */
function showPlace(file, chosen, spans) {
  const extent = spans.length ? extentOf(spans) : null;
  const url = codeUrl(file.path, extent);
  const ranges = spans.map((span, index) => [
    index ? ", " : " lines ",
    element("span.lines", spanText(span)),
  ]);
  fill(byId("details-title"), pathText(file.path));
  fill(
    byId("place"),
    extent && [chosen && element("code", chosen.name), ranges, " ", viewLink(placeOf(file), "(whole file)")],
  );
  fill(byId("step"), chosen && stepText(chosen));
  fill(byId("on-host"), url && webLink(url, `Open on ${links.host.name}`));
  showEditorChoice(byId("in-editor"), editorLink(file.path, extent?.[0] ?? 1));
  fill(byId("link-caveat"), linkCaveat(file.path));
}

function showFacts(file, details) {
  const moved = fixesBeforeMoving(details).length;
  const changes = `in ${counted(file.changes, "change")}`;
  fill(
    byId("facts"),
    tile(
      "The file's risk",
      [`${file.risk.toFixed(2)} `, levelBadge(file.level)],
      `rank ${whole(file.index + 1)} of ${whole(scan.totals.files)}`,
    ),
    tile("Lines", whole(file.lines), file.language),
    tile("Complexity", whole(file.complexity), counted(details.functions.length, "function")),
    hasHistory &&
      tile(
        "Fixes",
        whole(file.fixes),
        moved ? `${changes}, and ${whole(moved)} before code moved here` : changes,
      ),
    file.coverage !== undefined && tile("Coverage", coverageText(file), "of its statements"),
  );
  fill(
    byId("reasons"),
    file.reasons.split("; ").map((reason) => element("li", reason)),
  );
}

function showFunctions(file, functions, chosen) {
  const { medium, high } = scan.bounds.function;
  const name = (each) => [
    Object.assign(viewLink(placeOf(file, [each.span], each), element("code", each.name)), {
      ariaCurrent: each === chosen ? "true" : null,
    }),
    " ",
    element("span.quiet.lines", webLink(codeUrl(file.path, each.span), spanText(each.span))),
  ];
  const levels =
    `Functions have their own levels, medium from ${functionRisk(medium)} and high from ${functionRisk(high)}, ` +
    "but never above their file's";
  const columns = [
    { title: "Function and lines", kind: ".main", cell: name },
    {
      title: "Risk",
      kind: ".risk",
      cell: (each) => riskCell(each, functionRisk(each.risk)),
      about: `${MEANINGS.risk}. ${levels}`,
    },
    countColumn("Complexity", (each) => each.complexity, MEANINGS.complexity),
    ...(hasHistory ? [countColumn("Fixes", (each) => each.fixes.length, "bug fixes to its lines")] : []),
    ...coverageColumns(),
  ];
  const first = Math.max(FIRST_FUNCTIONS, functions.indexOf(chosen) + 1);
  showTable(byId("functions"), columns, functions, { first, empty: "This file has no functions." });
}

function setUpPanel() {
  const close = () => go(placeOf(null));
  byId("close").onclick = close;
  panel.oncancel = close;
  // A browser may close it without a `cancel`, as on Escape before any other input.
  panel.onclose = () => panel.open || !byId("missing").hidden || close();
  for (const jump of panel.querySelectorAll("[data-to]")) {
    jump.onclick = () => {
      byId(jump.dataset.to).scrollIntoView();
      byId(jump.dataset.to).focus({ preventScroll: true });
    };
  }

  // A press on the backdrop has the dialog itself as its target.
  let firstPress;
  addEventListener("mousedown", ({ detail, target }) => detail < 2 && (firstPress = target), true);
  panel.addEventListener("click", ({ target }) => target === panel && firstPress === panel && close());

  // The second half of the double click that opened the panel must not act on it.
  function ignoreStray(event) {
    if (event.detail < 2 || panel.contains(firstPress)) return;
    event.preventDefault();
    event.stopPropagation();
  }
  for (const type of ["mousedown", "click"]) panel.addEventListener(type, ignoreStray, true);
}
