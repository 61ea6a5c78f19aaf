import "./chart.css";

import { type PointerEvent, type ReactNode, useId } from "react";

import type { TrafficPoint } from "../../api/types";
import { barsPath, HEIGHT, linePath, roundTop } from "./plot";
import type { Figures } from "./traffic";

const MINUTE_MS = 60_000;
/** Where the time axis is labelled. Thirds of every span are round numbers of minutes. */
const TIME_TICKS = [0, 1 / 3, 2 / 3, 1];

const clockTimes = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export interface Series {
  title: string;
  figure: keyof Figures;
  colour: "accent" | "warn" | "bad";
}

export interface ChartKind {
  title: string;
  /** Bars are stacked, with the first series at the bottom. */
  shape: "bars" | "lines";
  series: Series[];
  textOf: (value: number) => string;
  /** The smallest value for the top of the axis. */
  topMin: number;
}

interface ChartProps {
  kind: ChartKind;
  from: string;
  minutes: number;
  /** In order of time, and at least one. */
  points: TrafficPoint[];
  /** The point whose figures the legend shows. */
  chosen: TrafficPoint;
  onChoose: (point?: TrafficPoint) => void;
}

function stepOf({ at }: TrafficPoint, from: string): number {
  return (Date.parse(at) - Date.parse(from)) / MINUTE_MS;
}

/** The series as they are painted: a lower part of a stack covers the foot of the one above it. */
function layersOf({ kind, points, from }: ChartProps) {
  const layers = kind.series.map((series, index) => {
    const parts = kind.shape === "bars" ? kind.series.slice(0, index + 1) : [series];
    const samples = points.map((point) => ({
      step: stepOf(point, from),
      value: parts.reduce((sum, { figure }) => sum + point[figure], 0),
    }));
    return { ...series, samples };
  });
  return layers.reverse();
}

function Legend({ kind, chosen }: ChartProps): ReactNode {
  return (
    <div className="chart-legend">
      <time className="muted" dateTime={chosen.at}>
        {clockTimes.format(new Date(chosen.at))}
      </time>
      {kind.series.map(({ title, figure, colour }) => (
        <span key={figure}>
          <i data-colour={colour} /> {title} <strong>{kind.textOf(chosen[figure])}</strong>
        </span>
      ))}
    </div>
  );
}

/** A hidden slider that lets keyboard and screen reader users step through the minutes. */
function Stepper({ kind, points, chosen, onChoose }: ChartProps): ReactNode {
  const figures = kind.series.map(({ title, figure }) => `${title} ${kind.textOf(chosen[figure])}`);
  return (
    <input
      type="range"
      className="visually-hidden"
      aria-label={kind.title}
      aria-valuetext={`${clockTimes.format(new Date(chosen.at))}: ${figures.join(", ")}`}
      max={points.length - 1}
      value={points.indexOf(chosen)}
      onChange={(event) => onChoose(points[event.target.valueAsNumber])}
      onBlur={() => onChoose()}
    />
  );
}

export function Chart(props: ChartProps): ReactNode {
  const { kind, from, minutes, points, chosen, onChoose } = props;
  const titleId = useId();
  const layers = layersOf(props);
  const values = layers.flatMap(({ samples }) => samples.map(({ value }) => value));
  const top = roundTop(Math.max(kind.topMin, ...values));
  const pathOf = kind.shape === "bars" ? barsPath : linePath;

  function chooseNearest({ clientX, currentTarget }: PointerEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    const pointed = ((clientX - left) / width) * minutes;
    const distance = (point: TrafficPoint): number => Math.abs(stepOf(point, from) + 0.5 - pointed);
    onChoose(points.reduce((best, point) => (distance(point) < distance(best) ? point : best)));
  }

  return (
    <section className="card chart" aria-labelledby={titleId}>
      <header>
        <h2 id={titleId}>{kind.title}</h2>
        <Legend {...props} />
      </header>
      <div className="chart-values" aria-hidden>
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{kind.textOf(value)}</span>
        ))}
      </div>
      <svg
        viewBox={`0 0 ${minutes} ${HEIGHT}`}
        preserveAspectRatio="none"
        aria-hidden
        onPointerDown={chooseNearest}
        onPointerMove={chooseNearest}
        onPointerLeave={({ pointerType }) => pointerType === "mouse" && onChoose()}
      >
        <rect className="chart-cursor" x={stepOf(chosen, from)} width={1} height={HEIGHT} />
        {[0, HEIGHT / 2, HEIGHT].map((y) => (
          <line key={y} x2={minutes} y1={y} y2={y} />
        ))}
        {layers.map(({ figure, colour, samples }) => (
          <path
            key={figure}
            className={`chart-${kind.shape}`}
            data-colour={colour}
            d={pathOf(samples, top)}
          />
        ))}
      </svg>
      <div className="chart-times" aria-hidden>
        {TIME_TICKS.map((part) => (
          <span key={part}>{clockTimes.format(Date.parse(from) + part * minutes * MINUTE_MS)}</span>
        ))}
      </div>
      <Stepper {...props} />
    </section>
  );
}
