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

/** Fills `parent` with a link to the editor, or with the means to set one up. */
function showEditorLink(parent, path, line) {
  function setUp() {
    const form = editorForm(() => {
      showEditorLink(parent, path, line);
      parent.firstChild.focus();
    });
    fill(parent, form).querySelector("input").focus();
  }
  if (!Object.hasOwn(EDITORS, editor?.scheme)) return fill(parent, button(".link", setUp, "Open in editor…"));
  const link = Object.assign(element("a", `Open in ${EDITORS[editor.scheme]}`), {
    href: editorUrl(path, line),
  });
  return fill(parent, link, " ", button(".link.quiet", setUp, "(change)"));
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
