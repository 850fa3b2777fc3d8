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

let waiting;

function showMatches() {
  const files = matchingFiles(view);
  const showSlowParts = () => {
    showMap(files.filter(isListed), view.folder);
    showReview(files);
  };
  showFilters(files);
  clearTimeout(waiting);
  if (document.activeElement === byId("search")) waiting = setTimeout(showSlowParts, TYPING_PAUSE_MS);
  else showSlowParts();
}

showFrame(scan);
showTotals(scan);
showLegend();
document.documentElement.classList.toggle("size-only", scan.restsOnSize);
byId("size-only").hidden = !scan.restsOnSize;
fill(byId("risk-meaning"), MEANINGS.risk);
setUpFilters();
setUpPanel();

watch([...FILTERS, "sort"], () => showFiles(matchingFiles(view).filter(isListed)));
watch(FILTERS, showMatches);
watch(["budget"], () => showReview(matchingFiles(view)));
watch(["file", "function", "lines"], showDetails);
startView();
