const lineBreak = /\r\n|[\n\r\u2028\u2029]/g;

export type LineFinder = (position: number) => number;

/** Lines count from 1, and end where the engine ends them. */
export function makeLineFinder(source: string): LineFinder {
  const breaks: number[] = [];
  for (const { index } of source.matchAll(lineBreak)) breaks.push(index);

  // This is a binary search, because a script can ask for the line of each of its statements.
  return (position) => {
    let low = 0;
    let high = breaks.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((breaks[middle] as number) < position) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}

export function lineBreaksOf(text: string): string {
  return text.match(lineBreak)?.join("") ?? "";
}
