// The review list: its budget, its table, and its text for a ticket or a spreadsheet.

const FIRST_BUDGET = 500;

const entryName = ({ inside }) => inside?.name ?? "outside functions";
const entryUrl = ({ file, spans }) => codeUrl(file.path, extentOf(spans));

/** "Read it" goes without saying on a list of what to read. */
const specialStep = ({ inside }) => (inside && inside.step.action !== "read" ? inside.step.words : "");

function functionFacts(inside) {
  const { fixes, complexity, coverage } = inside;
  const facts = [
    fixes.length &&
      `${counted(fixes.length, "fix", "fixes")}, last in ${commitOf(fixes[0]).date.slice(0, 4)}`,
    `complexity ${whole(complexity)}`,
    coverage !== undefined && (coverage ? `tests run ${coverageText(inside)} of it` : "no test runs it"),
  ];
  return facts.filter(Boolean).join("; ");
}

/** Code without fixes of its own is on the list for its file's sake, unless that is low. */
function entryReasons({ file, inside }) {
  const isForFile = !inside || (!inside.fixes.length && file.level !== "low");
  const ofFile = isForFile && `the file: ${file.reasons.split("; ")[0]}`;
  return [inside && functionFacts(inside), ofFile].filter(Boolean).join("; ");
}

function entryCell(entry) {
  const { file, inside, spans } = entry;
  const name = element(inside ? "code" : "span", entryName(entry));
  return [
    viewLink(placeOf(file, spans, inside), pathText(file.path), " ", element("span.function", name)),
    element("p.quiet", "Lines ", spanLinks(file.path, spans), ` · ${entryReasons(entry)}`),
    specialStep(entry) && element("p", stepText(inside)),
  ];
}

function showReview(files) {
  const total = sum(files.map((file) => file.length));
  const budget = Math.min(total, Number(view.budget) >= 1 ? Math.floor(view.budget) : FIRST_BUDGET);
  const entries = readingList(files, budget);
  const lines = sum(entries.map((entry) => entry.lines));
  const share = Math.min(1, sum(entries.map((entry) => entry.share)));
  const isAll = files.length === allFiles.length;
  const scope = isAll
    ? `${isWhole ? "all" : "the"} ${counted(files.length, isWhole ? "file" : "listed file")}`
    : `the ${counted(files.length, "matching file")}`;
  const outcome =
    `${counted(entries.length, "entry", "entries")}: read ${whole(lines)} of ${counted(total, "line")} ` +
    `(${finePercent(lines / total)}) to cover about ${finePercent(share)} of the expected fixes in ${scope}.`;

  byId("spending").hidden = !total;
  byId("exports").hidden = !entries.length;
  showBudget(budget, budgetsFor(total));
  fill(byId("review-result"), outcome);
  fill(
    byId("review-shares"),
    [element("span", "Lines"), bar(lines / total, "plain")],
    [element("span", "Fixes"), bar(share, "accent")],
  );
  const columns = [
    { title: "#", kind: ".number.rank", cell: (_, index) => whole(index + 1) },
    { title: "Where", kind: ".main", cell: entryCell },
    countColumn("To read", (entry) => entry.lines, "the lines that the entry takes from the budget"),
    {
      title: "Expected fixes",
      kind: ".number",
      cell: (entry) => finePercent(entry.share),
      about: "the share of the coming bug fixes that is expected in those lines",
    },
  ];
  const empty = total ? "Nothing fits this budget." : "No file matches these filters.";
  showTable(byId("regions"), columns, entries, { first: 15, empty });
  byId("copy-list").onclick = ({ target }) => copy(checklist(outcome, entries), target);
  byId("download-list").onclick = () => download("review.csv", "text/csv", spreadsheet(entries));
}

function showBudget(budget, stops) {
  const slider = byId("budget");
  slider.max = stops.length - 1;
  slider.value = stops.findLastIndex((stop) => stop <= budget);
  slider.ariaValueText = counted(budget, "line");
  slider.oninput = () => go({ budget: stops[slider.value], at: "review" }, "sliding");
  fill(byId("budget-lines"), slider.ariaValueText);
}

/** Markdown. The user's text stands only in code spans, where it can neither format nor notify. */
function checklist(outcome, entries) {
  const code = (text) => {
    const fence = "`".repeat(1 + Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)));
    return fence.length > 1 ? `${fence} ${visible(text)} ${fence}` : `\`${visible(text)}\``;
  };
  const items = entries.map((entry) => {
    const place = code(`${entry.file.path}:${entry.spans.map(spanText).join(",")}`);
    const linked = entryUrl(entry) ? `[${place}](<${entryUrl(entry)}>)` : place;
    const about = entry.inside
      ? `${code(entry.inside.name)}: ${functionFacts(entry.inside)}`
      : entryName(entry);
    return `- [ ] ${linked} ${about}. ${specialStep(entry)}`.trimEnd();
  });
  return `${outcome}\n\n${items.join("\n")}\n`;
}

function spreadsheet(entries) {
  // A leading quote keeps a formula from running.
  const cell = (value) =>
    `"${visible(String(value))
      .replace(/^(?=\s*[=+@-])/, "'")
      .replaceAll('"', '""')}"`;
  // A bare "3-12" would turn into a date.
  const rows = entries.map((entry) => [
    entry.file.path,
    entry.inside?.name ?? "",
    entry.spans.map((span) => `L${spanText(span)}`).join(" "),
    entry.lines,
    entry.share.toFixed(6),
    entryReasons(entry),
    entry.inside?.step.words ?? "",
    entryUrl(entry),
  ]);
  const titles = ["path", "function", "ranges", "lines", "fix_share", "reasons", "next_step", "link"];
  return `\ufeff${[titles, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}
