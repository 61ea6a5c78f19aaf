// Draws CPU per request as an SVG: a panel for each workload, with a bar for each server.

import { median } from "./report.js";

const WORKLOAD_ORDER = ["hello", "logic", "db", "heavy"];
const SERVER_NAMES = { easel: "Easel", bun: "Bun", fastify: "Fastify", "node-red": "Node-RED" };

const WIDTH = 760;
const MARGIN = 24;
const HEADER_HEIGHT = 76;
const FOOTER_HEIGHT = 28;
const COLUMNS = 2;
const PANEL_WIDTH = (WIDTH - 2 * MARGIN) / COLUMNS;
const ROW_HEIGHT = 26;
const BAR_HEIGHT = 16;
const BAR_LEFT = 78;
const BAR_WIDTH_MAX = 210;

// The chart has its own background, since a page's theme may differ from the system's.
const STYLE = `
  svg { --page: #fff; --ink: #1f2328; --faint: #59636e; --peer: #afb8c1; --easel: #2f6fed; }
  @media (prefers-color-scheme: dark) {
    svg { --page: #161b22; --ink: #e6edf3; --faint: #9ea7b3; --peer: #57606a; --easel: #4c8dff; }
  }
  text { font: 13px system-ui, sans-serif; fill: var(--ink); }
  .title { font-size: 17px; font-weight: 600; }
  .heading { font-size: 14px; font-weight: 600; }
  .note { font-size: 12px; fill: var(--faint); }
  .page { fill: var(--page); }
  .peer { fill: var(--peer); }
  .easel { fill: var(--easel); }
  .range { stroke: var(--ink); }
`;

const { format } = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

function text(x, y, content, style = "label") {
  const escaped = content.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x}" y="${y}" class="${style}">${escaped}</text>`;
}

function bar({ server, costs }, row, longest) {
  const widthOf = (cost) => Math.round((cost / longest) * BAR_WIDTH_MAX);
  const top = (row + 0.5) * ROW_HEIGHT;
  const middle = top + BAR_HEIGHT / 2;
  const baseline = middle + 4;
  const least = BAR_LEFT + widthOf(Math.min(...costs));
  const most = BAR_LEFT + widthOf(Math.max(...costs));
  const size = `width="${widthOf(median(costs))}" height="${BAR_HEIGHT}"`;
  const style = server === "easel" ? "easel" : "peer";
  return [
    text(0, baseline, SERVER_NAMES[server] ?? server),
    `<rect x="${BAR_LEFT}" y="${top}" ${size} rx="2" class="${style}"/>`,
    `<path d="M${least} ${middle}H${most}" class="range"/>`,
    text(most + 6, baseline, format(median(costs))),
  ];
}

function panel(workload, results) {
  const bars = [...results].map(([server, rounds]) => ({
    server,
    costs: rounds.map((figures) => figures.cpuUsPerRequest),
  }));
  const longest = Math.max(...bars.flatMap(({ costs }) => costs));
  return [text(0, 0, workload, "heading"), ...bars.flatMap((each, row) => bar(each, row, longest))];
}

/** `measured` maps each workload's name to the results of `compareServers`. */
export function cpuChart(measured, conditions) {
  const names = [...new Set([...WORKLOAD_ORDER, ...measured.keys()])];
  const workloads = names.filter((name) => measured.has(name));
  const panelHeight = (measured.get(workloads[0]).size + 1.5) * ROW_HEIGHT;
  const panels = workloads.flatMap((workload, index) => {
    const x = MARGIN + (index % COLUMNS) * PANEL_WIDTH;
    const y = HEADER_HEIGHT + 14 + Math.floor(index / COLUMNS) * panelHeight;
    const parts = panel(workload, measured.get(workload));
    return [`<g transform="translate(${x} ${y})">`, ...parts, "</g>"];
  });

  const panelRows = Math.ceil(workloads.length / COLUMNS);
  const height = HEADER_HEIGHT + panelRows * panelHeight + FOOTER_HEIGHT;
  const title = "CPU per request, in µs";
  const key =
    "Shorter is better. A bar is the median, a line the range. Each panel has its own scale.";
  const size = `width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} role="img">`,
    `<title>${title}</title>`,
    `<style>${STYLE}</style>`,
    `<rect width="${WIDTH}" height="${height}" rx="8" class="page"/>`,
    text(MARGIN, 34, title, "title"),
    text(MARGIN, 54, key, "note"),
    ...panels,
    text(MARGIN, height - 16, conditions, "note"),
    "</svg>\n",
  ].join("\n");
}
