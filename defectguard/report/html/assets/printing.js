// Browsers print without waiting for scripts, so the page takes the shape of paper just before.

let restoreScreen = [];

addEventListener("beforeprint", () => {
  const scrolled = [document.scrollingElement, ...document.querySelectorAll("dialog .content")].map(
    (area) => [area, area.scrollTop],
  );
  document.documentElement.classList.add("printing");
  redrawAll();
  restoreScreen = [
    ...[...printers.values()].map((lengthen) => lengthen()),
    ...scrolled.map(
      ([area, top]) =>
        () =>
          area.scrollTo({ top }),
    ),
  ];
});

addEventListener("afterprint", () => {
  document.documentElement.classList.remove("printing");
  redrawAll();
  for (const restore of restoreScreen.splice(0)) restore();
});
