// Links to the repository's host. A span is [first line, last line].

const MOST_NAMED_FILES = 3;

const links = data("links");
const editedPaths = new Set(links?.edited);

const spanText = ([start, end]) => (start === end ? `${start}` : `${start}-${end}`);
const extentOf = (spans) => [spans[0][0], spans.at(-1)[1]];
const encodePath = (path) => path.toWellFormed().split("/").map(encodeURIComponent).join("/");
const expand = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);

/** In order. Those that touch are read as one. */
function joinedSpans(spans) {
  const joined = [];
  for (const [start, end] of spans.toSorted((one, other) => one[0] - other[0])) {
    if (joined.at(-1)?.[1] === start - 1) joined.at(-1)[1] = end;
    else joined.push([start, end]);
  }
  return joined;
}

/** Empty where the host is unknown, or has other lines than those scanned. */
function codeUrl(path, span) {
  if (!links || editedPaths.has(path)) return "";
  const { host, commit } = links;
  const [start, end] = span ?? [];
  return expand(span ? host.file + host.lines : host.file, { commit, path: encodePath(path), start, end });
}

/** Plain text without an address. */
function webLink(href, ...children) {
  if (!href) return element("span", children);
  return Object.assign(element("a.web", children), { href, target: "_blank" });
}

/** Such as "12-15, 20", each a link. */
function spanLinks(path, spans) {
  return spans.map((span, index) => [
    index && ", ",
    element("span.lines", webLink(codeUrl(path, span), spanText(span))),
  ]);
}

/** The first few, by name. */
function fileLinks(paths) {
  const more = paths.length - MOST_NAMED_FILES;
  const named = paths
    .slice(0, MOST_NAMED_FILES)
    .map((path, index) => [index && ", ", webLink(codeUrl(path), path)]);
  return [named, more > 0 && ` and ${whole(more)} more`];
}

function commitLink(commit) {
  return webLink(links && expand(links.host.commit, { commit }), element("code", commit.slice(0, 7)));
}

/** Links the short id of `commit`, if the text has it. */
function withCommitLink(text, commit) {
  const at = commit ? text.indexOf(commit.slice(0, 7)) : -1;
  return at < 0 ? text : [text.slice(0, at), commitLink(commit), text.slice(at + 7)];
}

/** Why a file's link to the host is missing, or may fail. */
function linkCaveat(path) {
  if (!links) return "No web link: the scan found no commit with a remote on a known host.";
  if (editedPaths.has(path)) return `No link to ${links.host.name}: this file had uncommitted changes.`;
  return links.unpushed ? `Links to ${links.host.name} work once ${links.commit.slice(0, 7)} is pushed.` : "";
}
