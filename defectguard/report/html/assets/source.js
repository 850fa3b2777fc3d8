// A listing of source code, with some lines marked.

const LINES_PER_BLOCK = 100;

function sourceListing(text, spans) {
  // Lines as the scan counts them: a lone CR ends one only in a file that has no LF.
  const lines = text.split(text.includes("\n") ? /\r?\n/ : "\r");
  if (!lines.at(-1)) lines.pop();
  const rows = lines.map((line, index) => {
    const row = element("div.line", line);
    row.classList.toggle(
      "marked",
      spans.some(([start, end]) => start <= index + 1 && index < end),
    );
    row.dataset.number = index + 1;
    return row;
  });
  // The browser lays out only the blocks in view, which keeps long files quick.
  const blocks = [];
  while (rows.length) blocks.push(element("div.block", rows.splice(0, LINES_PER_BLOCK)));
  return Object.assign(element("div.listing", blocks), {
    tabIndex: 0,
    role: "region",
    ariaLabel: "Source",
  });
}
