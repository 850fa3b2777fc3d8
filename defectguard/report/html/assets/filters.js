// The filters that the map, the table and the review list share.

const FILTERS = ["search", "folder", "language", "level"];
const allFolders = folderTree(allFiles, "");

const comparable = (text) => text.toLowerCase().normalize().replaceAll("\\", "/");
const searchedPaths = cached(() => allFiles.map((file) => `/${comparable(file.path)}`));

/** Paths come pasted from compilers, stack traces and links: "./pkg/a.go:575:3", "pkg/a.go#L5-L9". */
function parseSearch(text) {
  let span;
  const words = comparable(text)
    .split(/\s+/)
    .map((word) => {
      const [suffix, start, end = start] = word.match(/(?::|#l|\()(\d+)(?:-l?(\d+))?[\d:,)]*$|:$/) ?? [""];
      if (start) span = [Number(start), Number(end)];
      return word.slice(0, word.length - suffix.length).replace(/^(\.\.?\/)+/, "");
    });
  return { words: words.filter(Boolean), span };
}

function matchingFiles({ search, folder, language, level }) {
  const { words } = parseSearch(search);
  // A full path holds the file's path, where other words are held by it.
  const tests = words.map((word) => {
    const isFull = /^(\w:)?\//.test(word);
    return (path) => path.includes(word) || (isFull && word.endsWith(path));
  });
  const fits = (path) => tests.every((test) => test(path));
  return allFiles.filter(
    (file) =>
      file.path.startsWith(folder) &&
      (!language || file.language === language) &&
      (!level || level.includes(file.level)) &&
      (!words.length || fits(searchedPaths()[file.index])),
  );
}

/** A folder that holds just one other folder is no step of its own. */
const isStop = (folder) => !folder.parent || joined(folder).path === folder.path;

function showTrail() {
  const trail = [];
  for (let folder = allFolders.get(view.folder); folder; folder = folder.parent) {
    if (isStop(folder)) trail.unshift(folder.path);
  }
  const steps = (trail.length ? trail : [""]).map((folder, index) => {
    const name = index ? folder.slice(trail[index - 1].length, -1) : topName;
    const zoom = () => {
      go({ folder });
      byId("trail").lastChild.focus();
    };
    return Object.assign(button(".link", zoom, name), {
      ariaCurrent: folder === view.folder ? "location" : null,
    });
  });
  fill(byId("trail"), steps);
}

/** `files` are the matches. Points to those that the map and the table do not show. */
function showFilters(files) {
  for (const id of FILTERS) {
    if (byId(id).value !== view[id]) byId(id).value = view[id];
  }
  const active = FILTERS.filter((id) => view[id]).map((id) => `${id} “${view[id]}”`);
  fill(byId("printed-filters"), `Filtered by ${active.join(", ")}.`).hidden = !active.length;
  showTrail();
  const isSearch = view.search.trim() !== "";
  const outside = isSearch && view.folder ? matchingFiles({ ...view, folder: "" }).length - files.length : 0;
  const unlisted = scan.totals.files - allFiles.length;
  fill(
    byId("elsewhere"),
    outside && viewLink({ folder: "" }, `${counted(outside, "match", "matches")} outside ${view.folder}`),
    isSearch &&
      unlisted &&
      element("span", `Not searched: the ${counted(unlisted, "file")} that --top left out.`),
  );
}

function setUpFilters() {
  const folders = [...allFolders.values()].filter((folder) => folder.parent && isStop(folder));
  offer("folder", sortedPairs(folders.map((folder) => folder.path)));
  offer("language", sortedPairs(allFiles.map((file) => file.language)));
  offer("level", [
    ["high", "High"],
    ["high medium", "High and medium"],
    ["medium", "Medium"],
    ["low", "Low"],
  ]);

  const search = byId("search");
  search.oninput = () => go({ search: search.value }, "typing");
  byId("clear").onclick = () => go(Object.fromEntries(FILTERS.map((id) => [id, ""])));
  document.onkeydown = (event) => {
    if (event.key !== "/" || event.target.matches("#search, select") || byId("details").open) return;
    event.preventDefault();
    search.focus();
  };
}
