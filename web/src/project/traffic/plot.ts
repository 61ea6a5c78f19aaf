// The geometry of a chart. Across, a unit is one step of time. Down, the chart is HEIGHT units.

export const HEIGHT = 100;

const BAR_GAP = 0.1;

export interface Sample {
  step: number;
  value: number;
}

/** A round top for an axis. From 2 up, its half is a whole number too. */
export function roundTop(largest: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(largest));
  const factor = [1, 2, 4, 6, 8].find((each) => each * magnitude >= largest) ?? 10;
  return factor * magnitude;
}

function yOf(value: number, top: number): number {
  return HEIGHT * (1 - value / top);
}

/** An SVG path with a bar for each sample that is not zero. */
export function barsPath(samples: Sample[], top: number): string {
  const bar = ({ step, value }: Sample): string =>
    `M${step + BAR_GAP},${HEIGHT}V${yOf(value, top)}H${step + 1 - BAR_GAP}V${HEIGHT}Z`;
  return samples
    .filter(({ value }) => value > 0)
    .map(bar)
    .join("");
}

/** An SVG path that breaks where a step has no sample. Each sample is level for its whole step. */
export function linePath(samples: Sample[], top: number): string {
  return samples
    .map(({ step, value }, index) => {
      const command = samples[index - 1]?.step === step - 1 ? "L" : "M";
      return `${command}${step},${yOf(value, top)}h1`;
    })
    .join("");
}
