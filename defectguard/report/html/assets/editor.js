// Links to the reader's editor.

const EDITORS = { vscode: "VS Code", cursor: "Cursor", vscodium: "VSCodium", zed: "Zed" };
const EDITOR_KEY = `defectguard editor ${links?.host.commit ?? document.title}`;

/** Each reader's clone is somewhere else, so the browser remembers the folder and the report holds none. */
let editor;
try {
  editor = JSON.parse(localStorage.getItem(EDITOR_KEY));
} catch {
  // Storage is blocked, so the choice lasts as long as the page.
}

function editorUrl(path, line) {
  const folder = editor.folder.replaceAll("\\", "/").replace(/^\/|\/+$/g, "");
  return `${editor.scheme}://file/${encodePath(`${folder}/${path}`).replace(/^(\w)%3A/, "$1:")}:${line}`;
}

const hasEditor = () => Object.hasOwn(EDITORS, editor?.scheme);

/** Hidden until the reader has set an editor up. */
function editorLink(path, line) {
  const link = element("a.in-editor.on-screen");
  link.refresh = () => {
    link.hidden = !hasEditor();
    if (hasEditor()) fill(link, `Open in ${EDITORS[editor.scheme]}`).href = editorUrl(path, line);
  };
  link.refresh();
  return link;
}

/** Fills `parent` with the means to set the editor up, maybe after a link to it. */
function showEditorChoice(parent, link) {
  function onSaved() {
    showEditorChoice(parent, link);
    for (const each of document.querySelectorAll("a.in-editor")) each.refresh();
    parent.firstElementChild.focus();
  }
  const setUp = () => fill(parent, editorForm(onSaved)).querySelector("input").focus();
  const label = hasEditor() ? "(change editor)" : "Open in editor…";
  fill(parent, link, " ", button(hasEditor() ? ".link.quiet" : ".link", setUp, label));
}

/** A function's place in a list, with the ways to its code. */
function functionPlace(path, span, name, remark) {
  return [
    webLink(codeUrl(path, span), pathText(path), `:${span[0]}`),
    " ",
    name && element("code.function", name),
    remark && ` ${remark}`,
    " ",
    editorLink(path, span[0]),
  ];
}

function editorForm(onSaved) {
  const schemes = element(
    "select",
    Object.entries(EDITORS).map(
      ([scheme, name]) => new Option(name, scheme, false, scheme === editor?.scheme),
    ),
  );
  const folder = Object.assign(element("input"), {
    type: "text",
    required: true,
    pattern: String.raw`\s*"?(/|[A-Za-z]:).*`,
    title: "A full path, such as /home/me/project or C:\\project",
    value: editor?.folder ?? "",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    editor = { scheme: schemes.value, folder: folder.value.trim().replaceAll('"', "") };
    try {
      localStorage.setItem(EDITOR_KEY, JSON.stringify(editor));
    } catch {
      // As above.
    }
    onSaved();
  };
  const fields = [element("label", "Editor", schemes), element("label", "Full path of your clone", folder)];
  return Object.assign(element("form.fields", fields, element("button", "Save")), { onsubmit });
}
