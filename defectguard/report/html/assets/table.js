// The table of files, sorted by any column. In the view, "-lines" sorts by falling lines.

const FIRST_SORT = "-risk";
const MOST_PRINTED_FILES = 100;

function showFiles(files) {
  const sort = view.sort || FIRST_SORT;
  const { span } = parseSearch(view.search);
  const name = (file) => [
    viewLink(placeOf(file, span && [span]), pathText(file.path), span && `:${spanText(span)}`),
    element("p.quiet", file.reasons),
  ];
  const aboutRisk = `${MEANINGS.risk}. ${scan.levelLegend.slice(0, -1)}`;
  const count = (title, key) => ({ key, ...countColumn(title, (file) => file[key], MEANINGS[key]) });
  const columns = [
    { title: "#", kind: ".number.rank", cell: (file) => whole(file.index + 1) },
    { title: "File", key: "path", kind: ".main", cell: name, isText: true },
    { title: "Risk", key: "risk", kind: ".risk", cell: (file) => riskCell(file), about: aboutRisk },
    { title: "Language", key: "language", kind: ".wide", cell: (file) => file.language, isText: true },
    count("Lines", "lines"),
    count("Complexity", "complexity"),
    ...(hasHistory ? [count("Changes", "changes"), count("Fixes", "fixes")] : []),
    ...coverageColumns(),
  ];

  function sortBy({ key, isText }) {
    const [usual, reversed] = isText ? [key, `-${key}`] : [`-${key}`, key];
    const chosen = sort === usual ? reversed : usual;
    go({ sort: chosen === FIRST_SORT ? "" : chosen, at: "files" });
    byId("files").querySelector("[aria-sort] button").focus();
  }

  let rows = files;
  for (const column of columns.filter(({ key }) => key)) {
    column.heading = button(".sort", () => sortBy(column), column.title);
    if (sort.replace("-", "") !== column.key) continue;
    column.order = sort === column.key ? "ascending" : "descending";
    rows = sorted(files, column);
  }
  const all = counted(allFiles.length, isWhole ? "file" : "listed file");
  const unfiltered = isWhole ? all : scan.title;
  fill(byId("count"), files.length === allFiles.length ? unfiltered : `${whole(files.length)} of ${all}`);
  const empty = "No listed file matches these filters.";
  showTable(byId("files"), columns, rows, { first: 15, printed: MOST_PRINTED_FILES, empty });
}

function sorted(files, { key, isText, order }) {
  const compare = isText ? new Intl.Collator("en", { numeric: true }).compare : (one, other) => one - other;
  const sign = order === "descending" ? -1 : 1;
  // Risks are rounded, and the rank keeps their order.
  const byRank = (one, other) => (key === "risk" ? other.index - one.index : 0);
  const known = files.filter((file) => file[key] !== undefined);
  known.sort((one, other) => sign * (compare(one[key], other[key]) || byRank(one, other)));
  return known.concat(files.filter((file) => file[key] === undefined));
}
