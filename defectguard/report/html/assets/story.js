// The story of the chosen function: its figures, its tests and its complexity over time.

function showStory(file, chosen) {
  const hasStory = chosen && (hasHistory || chosen.coverage !== undefined);
  byId("story").hidden = byId("to-story").hidden = !hasStory;
  if (!hasStory) return;
  const { span, story, coverage, uncovered } = chosen;
  fill(byId("story-title"), "The story of ", element("code", chosen.name));
  fill(
    byId("story-facts"),
    tile(
      "Its risk",
      [`${functionRisk(chosen.risk)} `, levelBadge(chosen.level)],
      scan.hasChances && "of a fix in 12 months",
    ),
    tile("Complexity", whole(chosen.complexity), `paths, in ${counted(span[1] - span[0] + 1, "line")}`),
    hasHistory && tile("Fixes", whole(chosen.fixes.length), `since ${scan.history.since}`),
    coverage !== undefined && tile("Coverage", coverageText(chosen), "of its statements"),
  );
  const command = element("code", `defectguard explain ${file.path}:${span[0]}`);
  const notes = [
    uncovered.length && [
      element("b", "Lines that no test runs: "),
      spanLinks(file.path, joinedSpans(uncovered.map((line) => [line, line]))),
    ],
    story && [
      element("b", "Tests that usually change with it: "),
      story.tests.length ? fileLinks(story.tests) : "none found",
    ],
    hasHistory &&
      !story &&
      element("span.quiet", "For its tests and its complexity over time, run ", command),
  ];
  fill(
    byId("story-notes"),
    notes.map((note) => note && element("p", note)),
  );
  byId("growth").hidden = !story?.versions.length;
  if (story?.versions.length) showVersions(chosen);
}

function showVersions({ name, complexity, span, story }) {
  const now = { date: scan.history.until, name, cyclomatic: complexity, lines: span[1] - span[0] + 1 };
  const versions = [...story.versions, now];
  const change = (version) => [
    version.commit ? [`${version.date} `, commitLink(version.commit)] : "Now",
    version.name !== name && [" as ", element("code", version.name)],
  ];
  const columns = [
    {
      title: "After",
      kind: ".main",
      cell: change,
      about: "a sample of its changes, from the first to the last",
    },
    countColumn("Lines", ({ lines }) => lines),
    countColumn("Complexity", ({ cyclomatic }) => cyclomatic),
  ];
  showTable(byId("versions"), columns, versions);
  draw(byId("versions-chart"), () => complexityPlot(versions));
}

/** Dotted, since the changes between the sampled ones were not measured. */
function complexityPlot(versions) {
  const points = {
    x: versions.map(({ date }) => Date.parse(date)),
    y: versions.map(({ cyclomatic }) => cyclomatic),
    hovertext: versions.map(
      ({ commit, date, cyclomatic, lines }) =>
        `${commit ? date : "Now"}: ${cyclomatic}, in ${counted(lines, "line")}`,
    ),
    hoverinfo: "text",
    mode: "lines+markers",
    cliponaxis: false,
    line: { color: colour("accent"), width: 1.5, dash: "dot", shape: "hv" },
    marker: { size: 7 },
  };
  return {
    traces: [points],
    layout: { xaxis: historyAxis(points.x), yaxis: countAxis("Complexity", points.y) },
  };
}
