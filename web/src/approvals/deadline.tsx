import { Clock } from "lucide-react";
import type { ReactNode } from "react";

import { useNow } from "../ui/use-now";

const TICK_MS = 15_000;
const MINUTE_MS = 60_000;

function timeLeftText(milliseconds: number): string {
  const minutes = Math.round(milliseconds / MINUTE_MS);
  if (milliseconds < MINUTE_MS) return "less than a minute";
  if (minutes < 60) return `${minutes} min`;
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return `${Math.round(hours / 24)} days`;
  return minutes % 60 === 0 ? `${hours} h` : `${hours} h ${minutes % 60} min`;
}

export function Deadline({ at }: { at: string }): ReactNode {
  const now = useNow(TICK_MS);
  const date = new Date(at);
  return (
    <time className="approval-deadline" dateTime={at} title={date.toString()}>
      <Clock />
      Expires in {timeLeftText(date.getTime() - now)}
    </time>
  );
}
