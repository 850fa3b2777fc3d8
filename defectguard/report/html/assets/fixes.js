// The fixes of a file or of one function, as a table and over time.

const QUARTER_MS = 91 * 24 * 3600 * 1000;

/** A function brings its fixes along when it moves, so these are in no commit to this file. */
function fixesBeforeMoving({ functions, fixes }) {
  const own = new Set(fixes);
  return [...new Set(functions.flatMap((each) => each.fixes))].filter((number) => !own.has(number));
}

function showFixes(details, chosen) {
  const moved = fixesBeforeMoving(details);
  const fixes = (chosen?.fixes ?? [...details.fixes, ...moved])
    .map(commitOf)
    .sort((one, other) => other.date.localeCompare(one.date));

  function about({ number, commit, subject, evidence, withTests }) {
    const names = details.functions.filter((each) => each.fixes.includes(number)).map((each) => each.name);
    const others = names.length > 3 ? ` and ${whole(names.length - 3)} more` : "";
    const notes = [
      !chosen && names.length && `in ${names.slice(0, 3).join(", ")}${others}`,
      moved.includes(number) && "before the code moved to this file",
      evidence,
    ];
    const tests = chosen?.story?.testsOfFix[commit] ?? [];
    const tested = withTests ? ["with ", tests.length ? fileLinks(tests) : "tests"] : "changed no test file";
    return [
      subject,
      element(
        "p.quiet",
        notes.filter(Boolean).map((note) => `${note} · `),
        tested,
      ),
    ];
  }

  const columns = [
    { title: "Date", kind: ".lines", cell: ({ date }) => date },
    { title: "Commit", kind: ".lines", cell: ({ commit }) => commitLink(commit) },
    { title: "Subject", kind: ".main", cell: about },
  ];
  const { history } = scan;
  const empty = history.commits
    ? `None in the history that was read, from ${history.since} to ${history.until}.`
    : `Unknown (${history.summary}).`;
  fill(byId("fixes-title"), "Fixes to ", chosen ? element("code", chosen.name) : "this file");
  showTable(byId("fixes"), columns, fixes, { first: 6, empty });
  byId("timeline").hidden = !fixes.length;
  if (fixes.length) draw(byId("timeline"), () => timeline(fixes));
}

function quarterOf(date) {
  const [year, month] = date.split("-").map(Number);
  const quarter = Math.ceil(month / 3);
  return { name: `Q${quarter} ${year}`, middle: Date.UTC(year, quarter * 3 - 2, 15) };
}

/** The history that was read, and any later `times`. */
function historyAxis(times) {
  const last = Math.max(quarterOf(scan.history.until).middle, ...times);
  const range = [quarterOf(scan.history.since).middle - QUARTER_MS, last + QUARTER_MS];
  return axis("", { type: "date", range, showgrid: false });
}

function timeline(fixes) {
  const byName = Map.groupBy(
    fixes.map(({ date }) => quarterOf(date)),
    ({ name }) => name,
  );
  const quarters = [...byName.values()].map((same) => ({ ...same[0], count: same.length }));
  const counts = quarters.map(({ count }) => count);
  const bars = {
    type: "bar",
    x: quarters.map(({ middle }) => middle),
    y: counts,
    width: 0.85 * QUARTER_MS,
    hovertext: quarters.map(({ name, count }) => `${name}: ${counted(count, "fix", "fixes")}`),
    hoverinfo: "text",
    marker: { color: colour("accent") },
  };
  const layout = {
    xaxis: historyAxis(bars.x),
    yaxis: countAxis("Fixes a quarter", counts),
  };
  return { traces: [bars], layout };
}
