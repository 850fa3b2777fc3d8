// A backtest's page: the verdict, the gain curves and the calibration plot.

const backtest = data("backtest");
const { result } = backtest;
const DASHES = ["solid", "dash", "dashdot", "dot"]; // so that colour is not the only difference

const shareAxis = (title, more) => axis(title, { tickformat: ".0%", range: [0, 1.02], ...more });

function diagonal(name) {
  const line = { color: colour("edge"), width: 1 };
  return { name, x: [0, 1], y: [0, 1], mode: "lines", line, hoverinfo: "skip" };
}

const legendAbove = { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" };

function gainCurves() {
  const curves = result.rankings.map(({ name, gain }, index) => ({
    name,
    x: gain.map((_, step) => step / (gain.length - 1)),
    y: gain,
    mode: "lines",
    line: { color: colour(`series-${index}`), width: index ? 2 : 3, dash: DASHES[index] },
  }));
  const layout = {
    xaxis: shareAxis("Lines read", { hoverformat: ".0%", spikecolor: colour("edge"), spikethickness: -2 }),
    yaxis: shareAxis("Fixes caught", { hoverformat: ".0%" }),
    hovermode: "x unified",
    legend: legendAbove,
  };
  return { traces: [...curves, diagonal("chance")], layout };
}

function calibrationPlot() {
  const { bins } = result.calibration;
  const most = Math.max(...bins.map(({ files }) => files));
  const points = {
    name: "files, in bins",
    x: bins.map(({ predicted }) => predicted),
    y: bins.map(({ observed }) => observed),
    hovertext: bins.map(
      ({ files, predicted, observed }) =>
        `${counted(files, "file")}: ${percent(predicted)} predicted, ${percent(observed)} fixed`,
    ),
    hoverinfo: "text",
    mode: "markers",
    cliponaxis: false,
    marker: { color: colour("series-0"), size: bins.map(({ files }) => 6 + 24 * Math.sqrt(files / most)) },
  };
  const layout = {
    xaxis: shareAxis("Predicted chance of a fix"),
    yaxis: shareAxis("Files that were fixed"),
    legend: legendAbove,
  };
  return { traces: [points, diagonal("perfect")], layout };
}

function showCalibration() {
  if (!result.calibration) {
    fill(byId("calibration-error"), "This backtest has no calibration figure: see the note above.");
    byId("calibration").hidden = byId("bins").hidden = true;
    return;
  }
  fill(byId("calibration-error"), `${backtest.calibration}. Bigger dots hold more files.`);
  const columns = [
    { title: "Files", kind: ".number", cell: ({ files }) => whole(files) },
    { title: "Predicted", kind: ".number", cell: ({ predicted }) => percent(predicted) },
    { title: "Fixed", kind: ".number", cell: ({ observed }) => percent(observed) },
  ];
  showTable(byId("bin-table"), columns, result.calibration.bins);
  draw(byId("calibration"), calibrationPlot);
}

function showMeasures() {
  const rows = [
    ...result.rankings.map(({ name }, index) => ({
      name,
      figures: backtest.figures[index],
      tag: index ? "span" : "b",
    })),
    { name: `lead over ${result.rankings[1].name}`, figures: backtest.lead, tag: "b" },
  ];
  const measure = (title, index) => ({
    title,
    kind: ".number",
    cell: ({ figures, tag }) => [element(tag, figures[index][0]), element("p.quiet", figures[index][1])],
  });
  const names = { title: "Ranking", kind: ".lines", cell: ({ name, tag }) => element(tag, name) };
  showTable(byId("measures"), [names, ...backtest.measures.map(measure)], rows);
  fill(byId("measures-legend"), backtest.legend);
}

function showTopFiles() {
  const columns = [
    { title: "File", kind: ".main", cell: ({ path }) => pathText(path) },
    { title: "Risk", kind: ".number", cell: ({ risk }) => risk.toFixed(2) },
    { title: "Fixes since", kind: ".number", cell: (file) => whole(file.later_fixes) },
  ];
  showTable(byId("top"), columns, result.top_files);
}

const [scope, ...summary] = backtest.summary;
showFrame({ notices: result.notices, summary });
fill(byId("scope"), scope);
fill(byId("title"), backtest.title);
fill(byId("verdict"), result.verdict);
byId("evidence").hidden = byId("totals").hidden = result.outcome === "too few fixes";
if (result.outcome !== "too few fixes") {
  const [ours, rival] = backtest.figures;
  const against = (index) => `against ${rival[index][0]} for ${result.rankings[1].name}`;
  fill(
    byId("totals"),
    backtest.measures.map((title, index) => tile(title, ours[index][0], against(index))),
  );
  showMeasures();
  showTopFiles();
  showCalibration();
  draw(byId("gain"), gainCurves);
}
