import dayjs, { type PluginFunc } from "dayjs";
import advancedFormat from "dayjs/plugin/advancedFormat";
import arraySupport from "dayjs/plugin/arraySupport";
import bigIntSupport from "dayjs/plugin/bigIntSupport";
import calendar from "dayjs/plugin/calendar";
import customParseFormat from "dayjs/plugin/customParseFormat";
import dayOfYear from "dayjs/plugin/dayOfYear";
import duration from "dayjs/plugin/duration";
import isBetween from "dayjs/plugin/isBetween";
import isLeapYear from "dayjs/plugin/isLeapYear";
import isSameOrAfter from "dayjs/plugin/isSameOrAfter";
import isSameOrBefore from "dayjs/plugin/isSameOrBefore";
import isToday from "dayjs/plugin/isToday";
import isTomorrow from "dayjs/plugin/isTomorrow";
import isYesterday from "dayjs/plugin/isYesterday";
import isoWeek from "dayjs/plugin/isoWeek";
import isoWeeksInYear from "dayjs/plugin/isoWeeksInYear";
import localeData from "dayjs/plugin/localeData";
import localizedFormat from "dayjs/plugin/localizedFormat";
import minMax from "dayjs/plugin/minMax";
import objectSupport from "dayjs/plugin/objectSupport";
import quarterOfYear from "dayjs/plugin/quarterOfYear";
import relativeTime from "dayjs/plugin/relativeTime";
import timezone from "dayjs/plugin/timezone";
import toArray from "dayjs/plugin/toArray";
import toObject from "dayjs/plugin/toObject";
import updateLocale from "dayjs/plugin/updateLocale";
import utc from "dayjs/plugin/utc";
import weekOfYear from "dayjs/plugin/weekOfYear";
import weekYear from "dayjs/plugin/weekYear";
import weekday from "dayjs/plugin/weekday";

/**
 * The duration plugin calls `dayjs()` as it is installed, only to reach some helpers. Only the first
 * run that needs it would read the clock there, and a durable run must read the same in a replay.
 */
const durationWithoutClock: PluginFunc = (option, Dayjs, factory) => {
  let isInstalled = false;
  const apply = (_: unknown, __: unknown, args: []) =>
    isInstalled ? factory(...args) : factory(0);
  duration(option, Dayjs, new Proxy<typeof factory>(factory, { apply }));
  isInstalled = true;
};

const plugins = {
  advancedFormat,
  arraySupport,
  bigIntSupport,
  calendar,
  customParseFormat,
  dayOfYear,
  duration: durationWithoutClock,
  isBetween,
  isLeapYear,
  isSameOrAfter,
  isSameOrBefore,
  isToday,
  isTomorrow,
  isYesterday,
  isoWeek,
  isoWeeksInYear,
  localeData,
  localizedFormat,
  minMax,
  objectSupport,
  quarterOfYear,
  relativeTime,
  timezone,
  toArray,
  toObject,
  updateLocale,
  utc,
  weekOfYear,
  weekYear,
  weekday,
};

const { extend, isDayjs, locale, unix } = dayjs;
const modules: Record<string, object> = {
  dayjs: { default: dayjs, extend, isDayjs, locale, unix },
};
for (const [name, plugin] of Object.entries(plugins)) {
  modules[`dayjs/plugin/${name}`] = { default: plugin };
}

export default { modules };
