// Building the page. Text enters it only as text nodes, never as markup.

const COPIED_MS = 2000;

const byId = (id) => document.getElementById(id);

/** Remembers the answer for each argument. */
function cached(compute) {
  const known = new Map();
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key);
}

const dataLines = cached((name) => byId(`data-${name}`).textContent.split("\n"));
const record = (name, index) => JSON.parse(dataLines(name)[index] || "null");
const data = (name) => record(name, 0);

/** Spells out what would hide or reorder text, and the stand-ins for bytes that are not UTF-8. */
function visible(text) {
  return text.replace(/(?!\t)[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, (character) => {
    const code = character.charCodeAt(0);
    if (character === "\n") return "\\n";
    if (code <= 0xff || (code >= 0xdc80 && code <= 0xdcff)) return `\\x${hex(code & 0xff, 2)}`;
    return `\\u${hex(code, 4)}`;
  });
}

const hex = (number, digits) => number.toString(16).padStart(digits, "0");

function fill(parent, ...children) {
  const nodes = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child) nodes.append(typeof child === "string" ? visible(child) : child);
  }
  parent.replaceChildren(nodes);
  return parent;
}

/** `kind` is a tag with its classes, such as "td.number". */
function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  return fill(made, ...children);
}

function button(kind, onclick, ...children) {
  return Object.assign(element(`button${kind}`, ...children), { type: "button", onclick });
}

const numberFormat = new Intl.NumberFormat("en");
const whole = (number) => numberFormat.format(number);
const counted = (number, one, many = `${one}s`) => `${whole(number)} ${number === 1 ? one : many}`;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const levelBadge = (level) => element(`span.level.${level}`, level);

/** Never rounds to a certainty. */
function percent(share) {
  if (share > 0 && share < 0.01) return "<1%";
  return share > 0.99 && share < 1 ? ">99%" : `${Math.round(share * 100)}%`;
}

/** Keeps the digits of a small share. */
function finePercent(share) {
  if (share >= 0.0995 || !share) return percent(share);
  return share < 0.00005 ? "<0.01%" : `${(share * 100).toFixed(share >= 0.00995 ? 1 : 2)}%`;
}

function bar(share, kind) {
  const filled = element(`span.${kind}`);
  filled.style.width = `${share * 100}%`;
  return element("span.bar", filled);
}

/** The name stands out from its folder, and a long path wraps at its slashes. */
function pathText(path) {
  const folders = path.split("/");
  const name = folders.pop();
  const folder = element(
    "span.quiet",
    folders.flatMap((each) => [`${each}/`, element("wbr")]),
  );
  return element("span.path", folder, element("b", name));
}

function tile(title, value, note) {
  return element("div", element("dt", title), element("dd", value), note && element("dd.note", note));
}

/** Says what the words of a table or a chart mean. `meanings` are pairs of a term and its meaning. */
function terms(meanings) {
  const explained = meanings.map(([term, meaning]) => element("span", element("b", term), `: ${meaning}. `));
  return element("p.terms", explained);
}

/** Tells for a moment, on the button, whether it worked. */
async function copy(text, control) {
  const label = (control.dataset.label ??= control.textContent);
  try {
    await navigator.clipboard.writeText(text);
    fill(control, "Copied");
  } catch {
    // Pages served over plain HTTP, as on many CI servers, have no `navigator.clipboard`.
    document.oncopy = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    fill(control, document.execCommand("copy") ? "Copied" : "Could not copy");
    document.oncopy = null;
  }
  setTimeout(() => fill(control, label), COPIED_MS);
}

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(element("a"), { href, download: name }).click();
}

function showFrame({ notices, summary }) {
  fill(
    byId("notices"),
    notices.map((notice) => element("p.notice", notice)),
  );
  fill(byId("summary"), summary.join(" "));
  byId("blocked").remove();
  document.body.classList.add("ready");
}
