// The view lives in the address, after the "#". Controls only call `go`, and parts only `watch`.

const BLANK_VIEW = {};
const view = {};
const watchers = [];

function addressOf(fields) {
  const set = Object.entries(fields).filter(([, value]) => value);
  return `#${new URLSearchParams(set)}`.replaceAll("%2F", "/").replaceAll("%2C", ",");
}

/** Shows a part at the start, and again whenever one of these fields of the view changes. */
function watch(fields, show) {
  for (const field of fields) BLANK_VIEW[field] = "";
  watchers.push({ fields, show });
}

function showView() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const field in BLANK_VIEW) view[field] = given.get(field) ?? "";
  for (const watcher of watchers) {
    const state = JSON.stringify(watcher.fields.map((field) => view[field]));
    if (state === watcher.state) continue;
    watcher.state = state;
    watcher.show();
  }
}

let lastGesture;

/** Changes with the same `gesture` in a row, such as the letters of one search, are one step for Back. */
function go(changes, gesture) {
  const address = addressOf({ ...view, ...changes });
  if (address === addressOf(view)) return;
  if (gesture && gesture === lastGesture) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  lastGesture = gesture;
  showView();
}

/** A real link, so that it can be copied or opened in a new tab. */
function viewLink(changes, ...children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
  };
  return Object.assign(element("a.link", children), { href: addressOf(changes), onclick });
}

/** Fills the menu for the field `id`. `choices` are pairs of a value and its name. */
function offer(id, choices) {
  const options = choices.map(([value, name]) => Object.assign(element("option", name), { value }));
  fill(byId(id), new Option("All", ""), options).onchange = () => go({ [id]: byId(id).value });
}

const sortedPairs = (names) => [...new Set(names)].sort().map((name) => [name, name]);

function jumpTo(section) {
  byId(`${section}-title`)?.scrollIntoView();
  byId(`${section}-title`)?.focus({ preventScroll: true });
}

/** Call it once, after every `watch`. The field `at` names the section that a link opens on. */
function startView() {
  BLANK_VIEW.at = "";
  showView();
  // After a reload, the browser itself returns to the reader's place.
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") jumpTo(view.at);
  addEventListener("popstate", () => {
    lastGesture = null;
    showView();
  });
  for (const link of document.querySelectorAll("a[href^='#at=']")) {
    link.onclick = (event) => {
      event.preventDefault();
      go({ at: link.hash.slice("#at=".length) });
      jumpTo(view.at);
    };
  }
  for (const control of document.querySelectorAll(".copy-link")) {
    control.onclick = () => copy(location.href, control);
  }
}
