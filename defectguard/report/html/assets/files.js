// The scan's files, their functions and their fixes, and the words for their figures.

const scan = data("scan");
const allFiles = scan.files.map(
  ([path, language, risk, level, reasons, lines, length, complexity, changes, fixes], index) => ({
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
  }),
);
const hasHistory = allFiles[0].fixes !== null;
const isListed = (file) => file.index < scan.listed;
const topName = scan.listed < allFiles.length ? scan.title : "All files";

/** A file's `functions`, riskiest first, and its `fixes`. Fixes are numbers for `commitOf`. */
const detailsOf = cached((file) => {
  const [rows, fixes] = record("details", file.index);
  const functions = rows.map(([name, start, end, risk, level, complexity, fixes, step]) => ({
    name,
    span: [start, end],
    risk,
    level,
    complexity,
    fixes,
    step: stepOf(step),
  }));
  return { functions, fixes };
});

const stepOf = cached((number) => {
  const [action, words] = record("steps", number);
  return { action, words };
});

function commitOf(number) {
  const [commit, date, subject, evidence] = record("commits", number);
  return { number, commit, date, subject, evidence };
}

/** The fields of the view that open a file's panel, maybe on some lines of a function. */
function placeOf(file, spans = [], inside = null) {
  return { file: file?.path, function: inside?.name, lines: spans.map(spanText).join(",") };
}

const MEANINGS = {
  risk: scan.hasChances
    ? "the chance of a bug fix in the next 12 months"
    : "a score for comparing files, and not the chance of a bug",
  lines: "the length, with comments and blank lines",
  complexity: "the number of paths through the code",
  changes: `commits or merged pull requests that changed it since ${scan.history.since}`,
  fixes: "those of them that fixed a bug",
};

function riskCell({ risk, level }, figure = risk.toFixed(2)) {
  return [bar(risk, level), element("span.figure", figure), levelBadge(level)];
}
