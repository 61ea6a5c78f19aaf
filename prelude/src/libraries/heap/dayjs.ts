import { library } from "../../linked";
import type { Kind } from "./format";

/** The fields of dayjs and of its utc and timezone plugins. `init` derives the rest. */
interface Day {
  $d: Date;
  $L: string;
  $u?: boolean;
  $offset?: number;
  $x: object;
  init(): void;
}

interface Dayjs {
  (time: number): Day;
  extend(plugin: unknown): void;
}

function load(module: string): unknown {
  return (library("dayjs").modules[module] as { default: unknown }).default;
}

export const dayjsKind: Kind = {
  name: "dayjs",
  shape: "state",
  create(time: number, locale: string, zone: string, isUtc?: boolean, offset?: number) {
    const dayjs = load("dayjs") as Dayjs;
    const $x: object = JSON.parse(zone);
    // The script that added these plugins ran in a process that may be gone.
    if (isUtc || offset !== undefined) dayjs.extend(load("dayjs/plugin/utc"));
    if ("$timezone" in $x) dayjs.extend(load("dayjs/plugin/timezone"));

    const day = Object.assign(dayjs(time), { $L: locale, $x });
    if (isUtc !== undefined) day.$u = isUtc;
    if (offset !== undefined) day.$offset = offset;
    day.init();
    return day;
  },
};
