// A change's page: how risky it is, its findings, what to read first, and which tests to run.

const check = data("check");
const { result } = check;

/** A section without anything to say is left out, and so is the link to it. */
function keepSection(id, isWanted) {
  byId(id).closest("section").hidden = !isWanted;
  if (!isWanted) document.querySelector(`nav a[href="#at=${id}"]`)?.remove();
}

/** Its heading has an address of its own, to send to the change's author. */
function entry(id, label, heading, ...body) {
  const link = Object.assign(element("a", label), { href: `#at=${id}`, title: "Link to this entry" });
  const title = Object.assign(element("h3", link, " ", heading), { id: `${id}-title`, tabIndex: -1 });
  return element("article.entry.unbroken", title, body);
}

function findingEntry(finding, index) {
  const { path, line, fix } = finding;
  const label = element(`span.level.${finding.advice_only ? "plain" : finding.level}`, check.labels[index]);
  return entry(
    `finding-${index + 1}`,
    label,
    functionPlace(path, [line, line], finding.function, finding.headline),
    element("p", element("b", "Why: "), withCommitLink(finding.evidence.join("; "), fix)),
    element("p", element("b", "Next step: "), withCommitLink(finding.next_step, fix)),
    diffListing(check.findingExcerpts[index], [[line, line]], []),
  );
}

function readingEntry({ path, hot_lines: spans, uncovered_lines: uncovered, function: name }, index) {
  const isOneLine = spans.length === 1 && spans[0][0] === spans[0][1];
  return entry(
    `reading-${index + 1}`,
    `${index + 1}.`,
    functionPlace(path, extentOf(spans), name),
    element(
      "p",
      isOneLine ? "Line " : "Lines ",
      spanLinks(path, spans),
      ` · ${check.reasons[index].join("; ")}`,
    ),
    diffListing(check.readingExcerpts[index], spans, uncovered),
  );
}

function showFiles(id, files, empty) {
  const file = ({ path, reason, changed }) => [
    webLink(codeUrl(path), pathText(path)),
    " ",
    editorLink(path, 1),
    element("p.quiet", changed && "changed here; ", reason),
  ];
  showTable(byId(id), [{ title: "File", kind: ".main", cell: file }], files, { first: 10, empty });
  keepSection(id, files.length || empty);
}

function showCaveats() {
  const entries = [...result.findings, ...result.read_first];
  const hasSource = [...check.findingExcerpts, ...check.readingExcerpts].some((lines) => lines.length);
  const caveats = [
    links && !result.head
      ? `This change is not committed, so ${links.host.name} lacks its lines.`
      : linkCaveat(),
    !hasSource && "The code is not in this page: --embed-source adds it.",
  ];
  fill(byId("link-caveat"), entries.length && caveats.filter(Boolean).join(" "));
}

showFrame({ notices: result.notices, summary: check.summary });
fill(byId("title"), check.title);
fill(byId("verdict"), check.verdict);
fill(
  byId("commits"),
  result.base && [
    "Compares ",
    result.head ? commitLink(result.head) : `the ${result.compared}`,
    " with ",
    commitLink(result.base),
    ".",
  ],
);
fill(byId("findings"), result.findings.map(findingEntry));
keepSection("findings", result.findings.length);
fill(byId("reading"), result.read_first.map(readingEntry));
keepSection("reading", result.read_first.length);
fill(byId("tests-title"), check.testsTitle);
showFiles("tests", result.tests, check.noTests);
showFiles("partners", result.partners);
showFiles("unjudged", result.skipped);
showCaveats();
showEditorChoice(byId("in-editor"));
startView();
