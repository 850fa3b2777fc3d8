// A trend's charts, and their table. `scope` is the whole trend or one of its folders.

const FEW_CHANGES = 10;
const UNFINISHED_OPACITY = 0.4;

const quarterName = ({ name, unfinished }) => (unfinished ? `${name} (unfinished)` : name);
const shareText = (part, total) => (total ? percent(part / total) : "-");
const fixesText = ({ fixes, changes }) =>
  `${counted(fixes, "fix", "fixes")} in ${counted(changes, "change")}`;

/** Quarters stand at 0, 1, 2 and so on. Over more than two years, only each year's first is named. */
function quarterLayout(periods, yaxis) {
  const isLong = periods.length > 9;
  const tickvals = [...periods.keys()].filter((at) => !isLong || periods[at].name.endsWith("Q1"));
  const ticktext = tickvals.map((at) => (isLong ? periods[at].start.slice(0, 4) : periods[at].name));
  return {
    xaxis: axis("", {
      tickvals,
      ticktext,
      range: [-0.6, periods.length - 0.4],
      showgrid: false,
      zeroline: false,
    }),
    yaxis,
    legend: { ...legendAbove, traceorder: "normal" },
  };
}

function sharePlot({ periods, comparison }) {
  const shown = periods.filter(({ changes, unfinished }) => changes && !unfinished);
  const quarters = {
    name: "a quarter",
    x: shown.map((period) => periods.indexOf(period)),
    y: shown.map((period) => period.fix_share),
    hovertext: shown.map((period) => `${period.name}: ${percent(period.fix_share)}, ${fixesText(period)}`),
    hoverinfo: "text",
    mode: "markers",
    cliponaxis: false,
    marker: {
      color: colour("series-1"),
      size: 8,
      symbol: shown.map(({ changes }) => (changes < FEW_CHANGES ? "circle-open" : "circle")),
    },
  };
  const stretch = (side, name, dash) => ({
    name,
    x: [
      periods.findIndex(({ start }) => start === side.start) - 0.4,
      periods.findIndex(({ end }) => end === side.end) + 0.4,
    ],
    y: Array(2).fill(side.fixes / side.changes),
    hoverinfo: "skip",
    mode: "lines",
    line: { color: colour("text"), width: 2, dash },
  });
  const compared = comparison?.margin
    ? [stretch(comparison.before, "before", "dot"), stretch(comparison.recent, "recent", "solid")]
    : [];
  const highest = Math.max(0.1, ...quarters.y);
  const layout = quarterLayout(periods, axis("", { tickformat: ".0%", range: [0, 1.08 * highest] }));
  return { traces: [quarters, ...compared], layout };
}

function workPlot({ periods }) {
  const bars = (name, count, shade) => ({
    type: "bar",
    name,
    y: periods.map(count),
    hovertext: periods.map((period) => `${quarterName(period)}: ${fixesText(period)}`),
    hoverinfo: "text",
    marker: {
      color: colour(shade),
      opacity: periods.map(({ unfinished }) => (unfinished ? UNFINISHED_OPACITY : 1)),
    },
  });
  const traces = [
    bars("fixes", ({ fixes }) => fixes, "series-1"),
    bars("other changes", ({ changes, fixes }) => changes - fixes, "edge"),
  ];
  const yaxis = countAxis(
    "",
    periods.map(({ changes }) => changes),
  );
  return { traces, layout: { ...quarterLayout(periods, yaxis), barmode: "stack" } };
}

function linesPlot({ periods }, count, words) {
  const line = {
    y: periods.map(count),
    hovertext: periods.map((period) => `${quarterName(period)}: ${words(period)}`),
    hoverinfo: "text",
    mode: "lines+markers",
    cliponaxis: false,
    line: { color: colour("series-0") },
  };
  return { traces: [line], layout: quarterLayout(periods, countAxis("", line.y)) };
}

function showQuarters(scope) {
  const complexShare = (period) => shareText(period.complex_lines, period.lines);
  const complexText = (period) => `${whole(period.complex_lines)}, or ${complexShare(period)} of the lines`;
  const last = scope.periods.at(-1);
  fill(
    byId("share-help"),
    `Lower is better. A hollow dot has under ${FEW_CHANGES} changes, so it says little.`,
    scope.comparison?.margin && " The lines are what the verdict compares.",
  );
  fill(
    byId("work-help"),
    "By calendar quarter.",
    last.unfinished && ` ${last.name} is unfinished, so it is faint and not compared.`,
  );
  draw(byId("share"), () => sharePlot(scope));
  draw(byId("work"), () => workPlot(scope));
  draw(byId("complex"), () => linesPlot(scope, (period) => period.complex_lines, complexText));
  draw(byId("size"), () =>
    linesPlot(
      scope,
      ({ lines }) => lines,
      ({ lines }) => counted(lines, "line"),
    ),
  );
  const columns = [
    { title: "Quarter", kind: ".main", cell: quarterName },
    countColumn("Changes", ({ changes }) => changes),
    countColumn("Fixes", ({ fixes }) => fixes),
    { title: "Share of fixes", kind: ".number", cell: ({ fixes, changes }) => shareText(fixes, changes) },
    countColumn("Lines", ({ lines }) => lines),
    countColumn("Complex lines", (period) => period.complex_lines),
    { title: "Share of lines", kind: ".number", cell: complexShare },
  ];
  showTable(byId("quarters"), columns, scope.periods);
}
