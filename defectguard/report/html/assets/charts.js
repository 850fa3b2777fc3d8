// Charts in the page's colours, drawn again when the theme or their size changes.
// No text of the user's goes to Plotly, which reads tags and entities in its labels.

const drawings = new Map();
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

const sizeOf = (parent) => `${parent.clientWidth} ${parent.clientHeight}`;

/** A colour of the style sheet, as the current theme resolves it. */
function colour(name) {
  const probe = document.body.appendChild(element("span"));
  probe.style.color = `var(--${name})`;
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
}

function axis(title, more) {
  return {
    title: { text: title, standoff: 10, font: { size: 12 } },
    ticklabelstandoff: 5,
    gridcolor: colour("rule"),
    zerolinecolor: colour("edge"),
    fixedrange: true,
    automargin: true,
    ...more,
  };
}

/** From zero, and with whole ticks also where the counts are tiny. */
function countAxis(title, counts) {
  const most = Math.max(1, ...counts);
  return axis(title, { range: [0, 1.08 * most], tickformat: ",", dtick: most < 5 ? 1 : undefined });
}

const legendAbove = { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" };

/** `describe` gives the traces, the layout and maybe what to do `then`. */
function draw(parent, describe) {
  if (!drawings.has(parent)) sizes.observe(parent);
  drawings.set(parent, { describe, size: sizeOf(parent) });
  const { traces, layout, then } = describe();
  const font = { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("quiet") };
  const frame = {
    width: parent.clientWidth,
    height: parent.clientHeight,
    margin: { t: 8, r: 16, b: 8, l: 8 },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font,
    hoverlabel: {
      bgcolor: colour("card"),
      bordercolor: colour("edge"),
      font: { ...font, color: colour("text") },
    },
  };
  Plotly.react(parent, traces, { ...frame, ...layout }, { displayModeBar: false, showTips: false }).then(
    then,
  );
}

function redraw(parent) {
  if (parent.clientWidth) draw(parent, drawings.get(parent).describe);
}

const redrawAll = () => [...drawings.keys()].forEach(redraw);

const sizes = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (sizeOf(target) !== drawings.get(target).size) redraw(target);
  }
});

function setTheme(dark) {
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
  fill(byId("theme"), dark ? "Light theme" : "Dark theme").onclick = () => setTheme(!dark);
  redrawAll();
}

prefersDark.onchange = () => setTheme(prefersDark.matches);
setTheme(prefersDark.matches);
