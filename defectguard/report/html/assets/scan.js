// A scan's page: the totals, and which part follows which fields of the view.

const TYPING_PAUSE_MS = 150;

function showTotals({ totals, history }) {
  const level = (name, title) =>
    tile(
      [element(`span.dot.${name}`), title],
      whole(totals[name]),
      `${percent(totals[name] / totals.files)} of the files`,
    );
  const commits = `in ${counted(history.commits, "commit")} to ${history.until}`;
  fill(
    byId("totals"),
    tile("Files", whole(totals.files), counted(totals.lines, "line")),
    level("high", "High risk"),
    level("medium", "Medium risk"),
    history.commits
      ? tile("Past fixes", whole(history.fixes), commits)
      : tile("History", "None", history.summary),
  );
}

/** For a part that is too slow to follow every letter of a search. */
function afterTyping(show) {
  let waiting;
  return () => {
    clearTimeout(waiting);
    if (document.activeElement === byId("search")) waiting = setTimeout(show, TYPING_PAUSE_MS);
    else show();
  };
}

const updateMap = afterTyping(() => showMap(matchingFiles(view), view.folder));
const updateReview = afterTyping(() => showReview(matchingFiles(view)));

showFrame(scan);
showTotals(scan);
showLegend();
document.documentElement.classList.toggle("size-only", scan.restsOnSize);
byId("size-only").hidden = !scan.restsOnSize;
fill(byId("risk-meaning"), MEANINGS.risk);
setUpFilters();
setUpPanel();

watch(FILTERS, () => showFilters(matchingFiles(view)));
watch([...FILTERS, "sort"], () => showFiles(matchingFiles(view)));
watch(FILTERS, updateMap);
watch([...FILTERS, "budget"], updateReview);
watch(["file", "function", "lines"], showDetails);
startView();
