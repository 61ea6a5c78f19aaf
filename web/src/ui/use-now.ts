import { useEffect, useState } from "react";

/** The time in milliseconds, read again every `tickMs` if that is given. */
export function useNow(tickMs: number | undefined): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (tickMs === undefined) return;
    const timer = setInterval(() => setNow(Date.now()), tickMs);
    return () => clearInterval(timer);
  }, [tickMs]);
  return now;
}
