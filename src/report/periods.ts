/** A stretch of the local calendar: from `start`, in milliseconds, up to the next one's. */
export interface Period {
  start: number;
  label: string;
}

interface Unit {
  name: string;
  /** Roughly. */
  ms: number;
  /** The start of the period that lies so many before the one with this date. */
  back(date: Date, count: number): Date;
  format: Intl.DateTimeFormatOptions;
}

/** So many bars fit a phone. */
const MOST = 24;
const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const CLOCK: Intl.DateTimeFormatOptions = { hour: '2-digit', minute: '2-digit' };
const DATE: Intl.DateTimeFormatOptions = { day: 'numeric', month: 'short' };

/** By the time that has passed, so that an hour which the clocks repeat or skip stays an hour. */
function minutes(name: string, length: number): Unit {
  const back = (date: Date, count: number): Date =>
    new Date(date.getTime() - (date.getTime() % MINUTE) - ((date.getMinutes() % length) + count * length) * MINUTE);
  return { name, ms: length * MINUTE, back, format: CLOCK };
}

const daysBefore = (date: Date, days: number): Date =>
  new Date(date.getFullYear(), date.getMonth(), date.getDate() - days);

const YEARS: Unit = {
  name: 'year',
  ms: 365 * DAY,
  back: (date, count) => new Date(date.getFullYear() - count, 0),
  format: { year: 'numeric' },
};
const UNITS: Unit[] = [
  minutes('five minutes', 5),
  minutes('hour', HOUR / MINUTE),
  { name: 'day', ms: DAY, back: daysBefore, format: DATE },
  {
    name: 'week',
    ms: 7 * DAY,
    back: (date, count) => daysBefore(date, ((date.getDay() + 6) % 7) + 7 * count),
    format: DATE,
  },
  {
    name: 'month',
    ms: 28 * DAY,
    back: (date, count) => new Date(date.getFullYear(), date.getMonth() - count),
    format: { month: 'short', year: 'numeric' },
  },
];
const FEWEST = 7;

/** The periods that reach from one time to another, the oldest first. Of more years than fit, the latest. */
export function periodsOver(from: number, to: number): { unit: string; periods: Period[] } {
  const unit = UNITS.find(({ ms }) => to - from < ms * (MOST - 2)) ?? YEARS;
  const format = new Intl.DateTimeFormat('en-GB', unit.format);
  const periods: Period[] = [];
  while (periods.length < MOST && (periods.length < FEWEST || (periods[0]?.start ?? from) > from)) {
    const start = unit.back(new Date(to), periods.length).getTime();
    if (Number.isNaN(start)) break;
    periods.unshift({ start, label: format.format(start) });
  }
  return { unit: unit.name, periods };
}
