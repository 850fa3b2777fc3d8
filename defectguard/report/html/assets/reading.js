// Spending a budget of lines on some of the files, as `defectguard review` does.

const ROUND_BUDGETS = [
  50, 100, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 5000, 7500, 10_000, 20_000, 50_000,
];
const BUDGET_SHARES = [0.05, 0.1, 0.2, 1];

const order = data("order");

/** The slider's stops, for files of `total` lines. */
function budgetsFor(total) {
  const [least, most] = [ROUND_BUDGETS[0], ROUND_BUDGETS.at(-1)].map((lines) => Math.min(total, lines));
  const budgets = new Set([...ROUND_BUDGETS, ...BUDGET_SHARES.map((share) => Math.round(share * total))]);
  return [...budgets].filter((lines) => least <= lines && lines <= most).sort((one, other) => one - other);
}

/** One entry for each function, and one for a file's code outside functions. Shares are of `files` alone. */
function readingList(files, budget) {
  const wanted = new Uint8Array(allFiles.length);
  for (const file of files) wanted[file.index] = 1;
  const bought = [];
  let [spent, weight] = [0, 0];
  order.file.forEach((file, region) => {
    if (!wanted[file]) return;
    spent += order.lines[region];
    weight += order.weight[region];
    if (spent <= budget) bought.push(region);
  });
  const byFunction = Map.groupBy(bought, (region) => `${order.file[region]} ${order.function[region]}`);
  const shareOf = (regions) => sum(regions.map((region) => order.weight[region])) / weight;
  const entries = [...byFunction.values()].map((regions) => {
    const file = allFiles[order.file[regions[0]]];
    return {
      file,
      inside: detailsOf(file).functions[order.function[regions[0]]],
      spans: spansOf(regions),
      lines: sum(regions.map((region) => order.lines[region])),
      share: shareOf(regions),
      logicShare: shareOf(regions.filter((region) => !order.boilerplate[region])),
    };
  });
  return entries.sort((one, other) => other.logicShare - one.logicShare || other.share - one.share);
}

function spansOf(regions) {
  return joinedSpans(
    regions.map((region) => [order.start[region], order.start[region] + order.lines[region] - 1]),
  );
}
