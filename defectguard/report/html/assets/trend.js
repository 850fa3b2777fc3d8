// A trend's page: the verdict, the folders and the functions, of the whole or of one folder.

const FIRST_ROWS = 10;
const OUTCOMES = {
  better: "better",
  worse: "worse",
  unclear: "no clear change",
  "too few": "too few to tell",
};

const trend = data("trend");
const { result } = trend;
const folders = result.folders.map((folder, index) => ({
  ...folder,
  verdict: trend.verdicts[index],
  isTelling: trend.telling[index],
}));

const fromTo = (before, recent) => `${before} → ${recent}`;
const isInside = (path, scope) => !scope.path || path.startsWith(`${scope.path}/`);

function outcomeBadge({ outcome }) {
  return element(`span.level.${outcome === "too few" ? "unclear" : outcome}`, OUTCOMES[outcome]);
}

/** An unfinished quarter would look like a drop. */
function sparkline({ periods }) {
  const counts = periods.filter(({ unfinished }) => !unfinished).map(({ fixes }) => fixes);
  const bars = counts.map((count) => {
    const made = element("span");
    made.style.height = `${(100 * count) / Math.max(1, ...counts)}%`;
    return made;
  });
  return Object.assign(element("span.sparkline", bars), { role: "img", ariaLabel: counts.join(", ") });
}

function showFolders(scope) {
  const compared = (title, figure, about) => ({
    title,
    about,
    kind: ".number",
    cell: (folder) =>
      fromTo(figure(folder.comparison.before, folder), figure(folder.comparison.recent, folder)),
  });
  const share = compared("Share of fixes", ({ fixes, changes }) => shareText(fixes, changes));
  const complexAt = ({ end }, { periods }) => whole(periods.find((each) => each.end === end).complex_lines);
  const name = ({ path }) => {
    const link = viewLink({ folder: path, at: "verdict" }, pathText(path));
    link.addEventListener("click", () => jumpTo("verdict"));
    return link;
  };
  const comparisons = [
    {
      title: "Verdict",
      kind: ".lines",
      cell: outcomeBadge,
      about: "better or worse only where the share of fixes moved by more than chance would explain",
    },
    { ...share, cell: (folder) => (folder.outcome === "too few" ? "-" : share.cell(folder)) },
    compared("Fixes", ({ fixes }) => whole(fixes)),
    compared("Changes", ({ changes }) => whole(changes)),
    compared("Complex lines", complexAt),
  ];
  const columns = [
    { title: "Folder", kind: ".main", cell: name },
    ...(result.comparison ? comparisons : []),
    { title: "Fixes by quarter", kind: ".number", cell: sparkline, about: "each folder has its own scale" },
  ];
  const inside = folders.filter(({ path, isTelling }) => isTelling && isInside(path, scope));
  const empty = "Not broken down further. For that, run defectguard trend on a folder.";
  showTable(byId("folders"), columns, inside, { first: FIRST_ROWS, empty });
}

function showFunctions(scope) {
  const show = (id, columns, items) => {
    const inside = items.filter(({ path }) => isInside(path, scope));
    showTable(byId(id), columns, inside, { first: FIRST_ROWS, empty: "None stands out." });
  };
  const place = (each) => functionPlace(each.path, [each.line, each.line], each.function);
  const shifts = [
    { title: "Function", kind: ".main", cell: place },
    {
      title: "Complexity",
      kind: ".number",
      cell: (each) => fromTo(each.cyclomatic_before, each.cyclomatic),
      about: "the number of paths through the code, then and now",
    },
  ];
  const rework = (each) => [
    place(each),
    element("p.quiet", `${each.date} `, commitLink(each.commit), ` ${each.subject}`),
  ];
  const reworks = [
    { title: "Function and rework", kind: ".main", cell: rework, about: "a change that rewrote much of it" },
    countColumn("Fixes before", (each) => each.fixes_before, "in the two years before the rework"),
  ];
  show("worse", shifts, result.worse_functions);
  show("better", shifts, result.better_functions);
  show("reworks", reworks, result.reworks);
}

function showScope() {
  const scope = folders.find(({ path }) => path === view.folder) ?? result;
  fill(byId("missing"), `This report has no folder ${view.folder}.`).hidden = Boolean(
    scope.path || !view.folder,
  );
  byId("folder").value = scope.path ?? "";
  fill(
    byId("verdict-title"),
    trend.title,
    scope.path && [", in ", pathText(scope.path)],
    " ",
    outcomeBadge(scope),
  );
  fill(byId("verdict"), scope.verdict);
  showQuarters(scope);
  showFolders(scope);
  showFunctions(scope);
}

showFrame({ notices: result.notices, summary: trend.summary });
fill(
  byId("meanings"),
  terms([
    ["Changes", "commits or merged pull requests that changed the logic of product code"],
    ["Fixes", "those of them whose message says that they fix a bug"],
  ]),
);
fill(byId("complex-help"), trend.complex, " Complexity is the number of paths through the code.");
if (result.comparison) {
  const months = ({ start, end }) => `${start.slice(0, 7)} to ${end.slice(0, 7)}`;
  fill(byId("compared"), `${months(result.comparison.before)} → ${months(result.comparison.recent)}`);
}
byId("shifts").hidden = !result.functions_since;
fill(byId("worse-title"), `Grew most complex since ${result.functions_since}`);
fill(byId("better-title"), `Simplified most since ${result.functions_since}`);
fill(byId("link-caveat"), linkCaveat());
showEditorChoice(byId("in-editor"));
offer("folder", sortedPairs(folders.map(({ path }) => path)));
watch(["folder"], showScope);
startView();
