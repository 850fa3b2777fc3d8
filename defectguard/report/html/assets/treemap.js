// The map: area by lines, colour by risk.

const PIXELS_PER_TILE = 1200;
const MOST_TILES = 500;
const LABEL_ROW_PIXELS = 13;
const NARROWEST_LABEL_PIXELS = 40;
const OPEN_FOLDER = -1; // the place of a folder's frame on the colour scale
const RAMP = ["risk-0", "risk-1", "risk-2", "risk-3"];

const rampStops = [0, scan.bounds.file.medium, scan.bounds.file.high, 1];
const hideTip = () => (byId("tip").hidden = true);
const meanRisk = (node) => node.riskLines / node.lines;

function showMap(files, folder) {
  const map = byId("map");
  hideTip();
  map.parentNode.hidden = !files.length;
  byId("no-map").hidden = files.length > 0;
  if (!files.length) return;

  const root = folderTree(files, folder).get(folder);
  let tiles;
  draw(map, () => {
    tiles = tilesOf(root, Math.min(MOST_TILES, (map.clientWidth * map.clientHeight) / PIXELS_PER_TILE));
    const layout = { margin: { t: 0, r: 0, b: 0, l: 0 } };
    return { traces: [treemapTrace(tiles)], layout, then: () => showLabels(tiles) };
  });

  function listen(name, listener) {
    map.removeAllListeners(name);
    map.on(name, ({ points, event }) => listener(tiles[points[0].id].node, event));
  }
  listen("plotly_hover", showTip);
  listen("plotly_treemapclick", (node, event) => {
    // The second click of a double click would land on whatever the first one brought into view.
    if (event.detail < 2) setTimeout(openTile, 0, node);
    return false; // Plotly's own zoom knows only the tiles that are drawn
  });
  map.onmouseleave = hideTip;
  map.onmousemove = placeTip;
}

function openTile(node) {
  hideTip();
  byId("map").parentNode.focus({ preventScroll: true });
  if (node.file) go(placeOf(node.file));
  else if (node.path !== view.folder) go({ folder: node.path, at: "" });
  else if (node.isRest) byId("files-title").focus();
}

/** Plotly would read markup in a name, and can only shrink or drop one that is too long. */
function showLabels(tiles) {
  const labels = [...byId("map").querySelectorAll(".slice > path")].map((shape) => {
    const { node, parent, open } = tiles[shape.__data__.data.id];
    const { x, y, width, height } = shape.getBBox();
    const rows = open ? 1 : Math.min(3, Math.floor((height - 4) / LABEL_ROW_PIXELS));
    const words = open ? [node.name] : node.name.split(/(?<=[a-z])(?=[A-Z.])|(?<=[a-z][_/-])(?!_)/);
    const fits = parent && width >= NARROWEST_LABEL_PIXELS && rows > 0;
    const label = element(
      "div",
      fits &&
        element(
          "span",
          words.flatMap((word, index) => [index && element("wbr"), word]),
        ),
    );
    label.classList.toggle("open", open);
    // A group's mean colour would hide the few files in it that matter most.
    label.classList.toggle("spotted", !open && !node.file && node.high > 0);
    label.style.cssText = `left:${x}px; top:${y}px; width:${width}px; height:${height}px`;
    label.style.setProperty("--rows", rows);
    label.style.setProperty("--fill", shape.style.fill);
    return label;
  });
  fill(byId("labels"), labels);
}

function treemapTrace(tiles) {
  const onScale = (value) => (value - OPEN_FOLDER) / (1 - OPEN_FOLDER);
  const ramp = rampStops.map((risk, index) => [onScale(risk), colour(RAMP[index])]);
  return {
    type: "treemap",
    ids: tiles.map((tile) => tile.id),
    parents: tiles.map((tile) => tile.parent),
    labels: tiles.map(() => ""),
    values: tiles.map(({ node }) => node.lines),
    branchvalues: "total",
    sort: false,
    marker: {
      colors: tiles.map(({ node, open }) => (open ? OPEN_FOLDER : meanRisk(node))),
      colorscale: [[0, colour("frame")], ...ramp],
      cmin: OPEN_FOLDER,
      cmax: 1,
      line: { width: 1, color: colour("card") },
      pad: { t: 20, r: 3, b: 3, l: 3 },
      cornerradius: 3,
    },
    tiling: { pad: 1 },
    textinfo: "none",
    hoverinfo: "none",
    pathbar: { visible: false },
  };
}

function showTip(node, event) {
  const { file } = node;
  const size = counted(node.lines, "line");
  const about = file
    ? [
        element("p", levelBadge(file.level), ` risk ${file.risk.toFixed(2)}, ${size}`),
        element("p.quiet", file.reasons),
      ]
    : [
        element("p", `${counted(node.files, node.isRest ? "smaller file" : "file")}, ${size}`),
        element("p.quiet", `${whole(node.high)} at high risk; mean risk ${meanRisk(node).toFixed(2)}`),
      ];
  fill(byId("tip"), element("p", node.path ? pathText(node.path) : topName), about).hidden = false;
  placeTip(event);
}

function placeTip({ clientX, clientY }) {
  const tip = byId("tip");
  const beside = (at, size, room) => `${Math.max(4, at + 16 + size < room ? at + 16 : at - 16 - size)}px`;
  tip.style.left = beside(clientX, tip.offsetWidth, document.documentElement.clientWidth);
  tip.style.top = beside(clientY, tip.offsetHeight, innerHeight);
}

function showLegend() {
  const parts = ["low", "medium", "high"].map((level, index) => {
    const part = element("span", index ? `${level} ≥ ${rampStops[index].toFixed(2)}` : level);
    part.style.borderImageSource = `linear-gradient(to right, var(--${RAMP[index]}), var(--${RAMP[index + 1]}))`;
    return part;
  });
  fill(byId("legend"), parts);
}
