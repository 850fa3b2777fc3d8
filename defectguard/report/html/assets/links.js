// Links to the repository's host. A span is [first line, last line].

const links = data("links");
const editedPaths = new Set(links?.edited);

const spanText = ([start, end]) => (start === end ? `${start}` : `${start}-${end}`);
const encodePath = (path) => path.toWellFormed().split("/").map(encodeURIComponent).join("/");
const expand = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);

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

function commitLink(commit) {
  return webLink(links && expand(links.host.commit, { commit }), element("code", commit.slice(0, 7)));
}

/** Why a file's link to the host is missing, or may fail. */
function linkCaveat(path) {
  if (!links) return "No web link: the scan found no commit with a remote on a known host.";
  if (editedPaths.has(path)) return `No link to ${links.host.name}: this file had uncommitted changes.`;
  return links.unpushed ? `Links to ${links.host.name} work once ${links.commit.slice(0, 7)} is pushed.` : "";
}
