// The scan's files, their functions and their fixes, and the words for their figures.

const scan = data("scan");
const allFiles = scan.files.map(
  ([path, language, risk, level, reasons, lines, length, complexity, changes, fixes, coverage], index) => ({
    index,
    path,
    language,
    risk,
    level,
    reasons,
    lines,
    length,
    complexity,
    changes,
    fixes,
    coverage,
  }),
);
const hasHistory = allFiles[0].fixes !== null;
const hasCoverage = allFiles.some((file) => file.coverage !== undefined);
const isWhole = allFiles.length === scan.totals.files;
const topName = isWhole ? "All files" : scan.title;

/** A file's `functions`, riskiest first, and its `fixes`. Fixes are numbers for `commitOf`. */
const detailsOf = cached((file) => {
  const [rows, fixes] = record("details", file.index);
  const functions = rows.map(([name, start, end, risk, level, complexity, fixes, step, extras]) => ({
    name,
    span: [start, end],
    risk,
    level,
    complexity,
    fixes,
    step: stepOf(step),
    uncovered: [],
    ...extras,
  }));
  return { functions, fixes };
});

const stepOf = cached((number) => {
  const [action, words] = record("steps", number);
  return { action, words };
});

function commitOf(number) {
  const [commit, date, subject, evidence, withTests] = record("commits", number);
  return { number, commit, date, subject, evidence, withTests };
}

/** A function's next step, which may name its last fix. */
const stepText = ({ step, fixes }) => withCommitLink(step.words, fixes.length && commitOf(fixes[0]).commit);

/** The fields of the view that open a file's panel, maybe on some lines of a function. */
function placeOf(file, spans = [], inside = null) {
  return { file: file?.path, function: inside?.name, lines: spans.map(spanText).join(",") };
}

const MEANINGS = {
  risk: scan.hasChances
    ? "the chance of a bug fix in the next 12 months"
    : "a score for ranking, and not the chance of a bug",
  lines: "the length, with comments and blank lines",
  complexity: "the number of paths through the code",
  changes: `commits or merged pull requests that changed it since ${scan.history.since}`,
  fixes: "those of them that fixed a bug",
  coverage: "the share of its statements that tests run, or a dash where no coverage report has it",
};

/** Rounded down, so that only full coverage reads as 100%. */
function coverageText({ coverage }) {
  if (coverage === undefined) return "-";
  return coverage > 0 && coverage < 0.01 ? "<1%" : `${Math.floor(coverage * 100 + 1e-9)}%`;
}

const coverageColumns = () =>
  hasCoverage
    ? [{ title: "Coverage", key: "coverage", kind: ".number", cell: coverageText, about: MEANINGS.coverage }]
    : [];

/** As a percentage, so that nobody holds it against the files' legend. */
const functionRisk = (risk) => (scan.hasChances ? (risk ? percent(risk) : "<1%") : risk.toFixed(2));

function riskCell({ risk, level }, figure = risk.toFixed(2)) {
  return [bar(risk, level), element("span.figure", figure), levelBadge(level)];
}
