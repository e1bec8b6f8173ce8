import { median } from "../../bench/median.ts";
import { IMPORT, SUITES, US } from "./cases.ts";
import { type Figures, formatTime, type Results } from "./results.ts";

const LABELS = 160;
const COLUMN = 350;
/** The part of a column that the axis takes; the rest is room for a figure. */
const AXIS = 270;
const ROW = 18;
/** The axis runs over five powers of ten, from 1 µs. */
const TICKS = ["1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms"];
const COLOURS = { ours: "#0969da", peer: "#bc4c00", floor: "#6e7781" };

/** Every median as a dot on one logarithmic axis, a column for each runtime. */
export function drawChart(all: readonly Results[]): string {
  const titles = [...SUITES.replay, ...SUITES.model]
    .filter(({ size }) => size !== 1000).map(({ title }) => title);
  const marks = [
    text(12, 22, "Time for one operation: further left is faster", BOLD),
    ...all.map(({ runtime: { name, version } }, column) =>
      text(left(column), 46, `${name} ${version}`, BOLD)
    ),
  ];
  let y = 52;
  for (const title of [...titles, IMPORT]) {
    marks.push(text(12, y += ROW + 4, title, BOLD));
    const names = Object.keys(all[0].cases[title]);
    const top = y + 6;
    const bottom = top + names.length * ROW;
    for (const column of all.keys()) {
      for (const [i, tick] of TICKS.entries()) {
        const x = place(column, 10 ** (i - 3));
        marks.push(
          `<path d="M${x} ${top}V${bottom}" stroke="#e3e7eb"/>`,
          text(x, bottom + 11, tick, TICK),
        );
      }
    }
    for (const name of names) {
      const colour = colourOf(name);
      marks.push(text(20, y += ROW, name, `fill="${colour}"`));
      for (const [column, { cases }] of all.entries()) {
        marks.push(dot(column, y, cases[title][name], colour));
      }
    }
    y += ROW;
  }
  const [width, height] = [left(all.length), y + 10];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12" fill="#1f2328" role="img">`,
    "<title>Rehearse beside its peers</title>",
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...marks,
    "</svg>\n",
  ].join("\n");
}

const BOLD = 'font-weight="bold"';
const TICK = 'font-size="9" fill="#6e7781" text-anchor="middle"';

function colourOf(name: string): string {
  if (name.startsWith(US)) return COLOURS.ours;
  return /^(floor|node:http)/.test(name) ? COLOURS.floor : COLOURS.peer;
}

function left(column: number): number {
  return LABELS + column * COLUMN;
}

function place(column: number, ms: number): number {
  const share = Math.max(0, Math.log10(ms) + 3) / (TICKS.length - 1);
  return Math.round(left(column) + share * AXIS);
}

function dot(column: number, y: number, of: Figures, colour: string): string {
  const fill = `fill="${colour}"`;
  if (!Array.isArray(of)) {
    return text(left(column) + 4, y, of, `${fill} font-style="italic"`);
  }
  const x = place(column, median(of));
  return `<circle cx="${x}" cy="${y - 4}" r="4.5" ${fill}/>\n` +
    text(x + 9, y, formatTime(of), `${fill} font-size="11"`);
}

function text(x: number, y: number, words: string, style: string): string {
  return `<text x="${x}" y="${y}" ${style}>${words}</text>`;
}
