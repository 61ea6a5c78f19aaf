export const ROUTE_FIGURES = [
  { key: "requestsPerSecond", label: "Requests a second", decimals: 0 },
  { key: "p99Ms", label: "p99 latency, ms", decimals: 2 },
  { key: "cpuUsPerRequest", label: "CPU per request, µs", decimals: 1 },
  { key: "idleMb", label: "Idle PSS, MB", decimals: 1 },
  { key: "loadedMb", label: "PSS after load, MB", decimals: 1 },
  { key: "startMs", label: "Start to first reply, ms", decimals: 0 },
];

export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

function medianAndRange(values, decimals) {
  const { format } = new Intl.NumberFormat("en-US", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return `${format(median(values))} (${format(least)} to ${format(most)})`;
}

function markdownTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const rule = widths.map((width) => "-".repeat(width));
  return [rows[0], rule, ...rows.slice(1)]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`)
    .join("\n");
}

/** Makes a Markdown table from a map of each column's name to the figures of its rounds. */
export function resultTable(results, shown = ROUTE_FIGURES) {
  const rows = shown.map(({ key, label, decimals }) => {
    const cells = [...results.values()].map((rounds) => {
      const values = rounds.map((figures) => figures[key]);
      return medianAndRange(values, decimals);
    });
    return [label, ...cells];
  });
  return markdownTable([["Median (range)", ...results.keys()], ...rows]);
}

/** A table of `derive(first, second)`, taken for each round from the two columns of `results`. */
export function derivedTable(results, title, shown, derive) {
  const [first, second] = results.values();
  const rounds = first.map((figures, round) => derive(figures, second[round]));
  return resultTable(new Map([[title, rounds]]), shown);
}

/** One round's figures for `pairedFigures`: each of `measures` in both, and their ratio. */
export function pairOf(measures, first, second) {
  return Object.fromEntries(
    measures.flatMap(({ key }) => [
      [`${key}First`, first[key]],
      [`${key}Second`, second[key]],
      [`${key}Ratio`, second[key] / first[key]],
    ]),
  );
}

/** Three rows for each of `measures`, which show what `pairOf` gives. */
export function pairedFigures(measures, secondLabel) {
  return measures.flatMap(({ key, label, decimals }) => [
    { key: `${key}First`, label, decimals },
    { key: `${key}Second`, label: `  ${secondLabel}`, decimals },
    { key: `${key}Ratio`, label: "  ratio", decimals: 1 },
  ]);
}
