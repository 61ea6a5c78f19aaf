const lineBreak = /\r\n|[\n\r\u2028\u2029]/g;

export type LineFinder = (position: number) => number;

/** Lines count from 1, and end where the engine ends them. */
export function makeLineFinder(source: string): LineFinder {
  const breaks = Array.from(source.matchAll(lineBreak), (match) => match.index);
  return (position) => breaks.findLastIndex((offset) => offset < position) + 2;
}

export function lineBreaksOf(text: string): string {
  return text.match(lineBreak)?.join("") ?? "";
}
