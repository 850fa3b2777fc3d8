// Listings of source code. Lines inside `spans` are marked, and so are the `uncovered` ones, which no test runs.

const LINES_PER_BLOCK = 100;

function sourceLine(kind, number, text, spans, uncovered) {
  const row = element(`div.line.${kind}`, text);
  row.classList.toggle(
    "marked",
    spans.some(([start, end]) => start <= number && number <= end),
  );
  row.classList.toggle("uncovered", uncovered.has(number));
  row.dataset.number = number ?? "";
  return row;
}

function listing(kind, rows) {
  // The browser lays out only the blocks in view, which keeps long files quick.
  const blocks = [];
  while (rows.length) blocks.push(element("div.block", rows.splice(0, LINES_PER_BLOCK)));
  return Object.assign(element(`div.listing${kind}`, blocks), {
    tabIndex: 0,
    role: "region",
    ariaLabel: "Source",
  });
}

function sourceListing(text, spans, uncovered) {
  // Lines as the scan counts them: a lone CR ends one only in a file that has no LF.
  const lines = text.split(text.includes("\n") ? /\r?\n/ : "\r");
  if (!lines.at(-1)) lines.pop();
  const notRun = new Set(uncovered);
  return listing(
    "",
    lines.map((line, index) => sourceLine("kept", index + 1, line, spans, notRun)),
  );
}

/** Each of the `lines` is a kind, a number and a text. */
function diffListing(lines, spans, uncovered) {
  const notRun = new Set(uncovered);
  return (
    lines.length &&
    listing(
      ".diff",
      lines.map((line) => sourceLine(...line, spans, notRun)),
    )
  );
}
