// Tables that show their first rows, and the rest on request or on paper.

const MORE_ROWS = 100;

/** For each table's parent, what lengthens it for print and returns the undoing. */
const printers = new Map();

/**
 * A column has a `title` and a `cell` function. It may have a `kind` (classes), `about` (what the title means),
 * a `heading` to show for the title, and an `order`. On a phone, cells wrap under the one of kind ".main".
 */
function showTable(parent, columns, items, { first = Infinity, printed = Infinity, empty = "" } = {}) {
  printers.delete(parent);
  if (!items.length) return fill(parent, element("p.empty", empty));
  const body = element("tbody");
  const more = button(".more", () => {
    const next = body.rows.length;
    showRows(next + MORE_ROWS);
    Object.assign(body.rows[next], { tabIndex: -1 }).focus();
  });
  const unprinted = element("p.empty.on-paper");

  function showRows(count) {
    while (body.rows.length > count) body.lastChild.remove();
    for (let index = body.rows.length; index < Math.min(count, items.length); index++) {
      body.append(tableRow(columns, items[index], index));
    }
    const left = items.length - body.rows.length;
    more.hidden = !left;
    fill(more, `Show more (${whole(left)} left)`);
    fill(unprinted, left && `And ${whole(left)} more, in the report itself.`);
  }

  showRows(first);
  printers.set(parent, () => {
    const shown = body.rows.length;
    showRows(Math.max(shown, printed));
    return () => showRows(shown);
  });
  const meanings = columns.filter(({ about }) => about).map(({ title, about }) => [title, about]);
  const table = element("table", element("thead", element("tr", columns.map(tableHeading))), body);
  return fill(parent, meanings.length && terms(meanings), element("div.scroller", table), more, unprinted);
}

function tableHeading({ title, heading = title, kind = "", order = null }) {
  return Object.assign(element(`th${kind}`, heading), { scope: "col", ariaSort: order });
}

function tableRow(columns, item, index) {
  const cells = columns.map(({ title, cell, kind = "" }) => {
    const made = element(`td${kind}`, cell(item, index));
    made.dataset.title = title;
    return made;
  });
  return element("tr", cells);
}

/** A column of counts. */
const countColumn = (title, count, about) => ({
  title,
  about,
  kind: ".number",
  cell: (item) => whole(count(item)),
});
