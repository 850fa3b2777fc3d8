// A backtest's page: the verdict, the gain curves and the calibration plot.

const backtest = data("backtest");
const { result } = backtest;
const rival = result.rankings[1];
const STANDINGS = { better: "real lead", worse: "behind", unclear: "within noise" };
const DASHES = ["solid", "dash", "dashdot", "dot"]; // so that colour is not the only difference

const shareAxis = (title, more) => axis(title, { tickformat: ".0%", range: [0, 1.02], ...more });

function diagonal(name) {
  const line = { color: colour("edge"), width: 1 };
  return { name, x: [0, 1], y: [0, 1], mode: "lines", line, hoverinfo: "skip" };
}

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

function standing(measure) {
  const outcome = backtest.standings[measure] ?? "unclear";
  return element(`span.level.${outcome}`, STANDINGS[outcome]);
}

function showHeadlines() {
  const [ours, theirs] = backtest.figures;
  const tiles = backtest.measures.map(({ key, title, meaning }, index) => {
    const against = `against ${theirs[index][0]} for ${rival.name}`;
    const headline = tile(title, [`${ours[index][0]} `, standing(key)], against);
    headline.append(element("dd.note.meaning", meaning));
    return headline;
  });
  fill(byId("totals"), tiles);
}

function showCalibration() {
  if (!result.calibration) {
    fill(byId("calibration-error"), "This backtest has no calibration figure: see the note above.");
    byId("calibration").hidden = byId("bins").hidden = true;
    return;
  }
  const { bins } = result.calibration;
  const mean = (key) => sum(bins.map((bin) => bin[key] * bin.files)) / sum(bins.map((bin) => bin.files));
  const [predicted, observed] = [mean("predicted"), mean("observed")];
  fill(
    byId("calibration-error"),
    `${backtest.calibration}: `,
    `they foretold a fix in ${percent(predicted)} of the files, and ${percent(observed)} had one. `,
    "Above the diagonal, a chance was too low. Bigger dots hold more files.",
  );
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
    { name: `lead over ${rival.name}`, figures: backtest.lead, tag: "b", isLead: true },
  ];
  const measure = ({ key, title }, index) => ({
    title,
    kind: ".number",
    cell: ({ figures, tag, isLead }) => [
      element(tag, figures[index][0]),
      element("p.quiet", figures[index][1]),
      isLead && standing(key),
    ],
  });
  const names = { title: "Ranking", kind: ".main", cell: ({ name, tag }) => element(tag, name) };
  showTable(byId("measures"), [names, ...backtest.measures.map(measure)], rows);
}

function showTopFiles() {
  const columns = [
    { title: "File", kind: ".main", cell: ({ path }) => webLink(codeUrl(path), pathText(path)) },
    {
      title: "Risk",
      kind: ".number",
      cell: (_, index) => backtest.topRisks[index],
      about: "its score on that day",
    },
    {
      title: "Fixes since",
      kind: ".number",
      cell: (file) => whole(file.later_fixes),
      about: `bug-fix commits up to ${result.until}`,
    },
  ];
  showTable(byId("top"), columns, result.top_files);
}

const [scope, ...summary] = backtest.summary;
showFrame({ notices: result.notices, summary });
fill(byId("scope"), scope);
fill(byId("title"), backtest.title);
fill(byId("verdict"), result.verdict);
// Figures from a handful of fixes would be chance, however exact they look.
const canTell = result.outcome !== "too few fixes";
byId("evidence").hidden = byId("totals").hidden = !canTell;
if (canTell) {
  for (const place of document.querySelectorAll(".baselines")) fill(place, terms(backtest.baselines));
  showHeadlines();
  showMeasures();
  showTopFiles();
  showCalibration();
  draw(byId("gain"), gainCurves);
}
