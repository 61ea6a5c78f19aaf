const ROUTE_FIGURES = [
  { key: "requestsPerSecond", label: "Requests a second", decimals: 0 },
  { key: "p99Ms", label: "p99 latency, ms", decimals: 2 },
  { key: "cpuUsPerRequest", label: "CPU per request, µs", decimals: 1 },
  { key: "idleMb", label: "Idle PSS, MB", decimals: 1 },
  { key: "loadedMb", label: "PSS after load, MB", decimals: 1 },
  { key: "startMs", label: "Start to first reply, ms", decimals: 0 },
];

function medianAndRange(values, decimals) {
  const sorted = [...values].sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const median = (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
  const { format } = new Intl.NumberFormat("en-US", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
  return `${format(median)} (${format(sorted[0])} to ${format(sorted.at(-1))})`;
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
