const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

/** Such as `3 hours ago`. Undefined for what is not a time. */
export function ageOf(time: string, now: number): string | undefined {
  const passed = now - Date.parse(time);
  if (Number.isNaN(passed)) return undefined;
  const unit = UNITS.find(([, ms]) => passed >= ms);
  return unit ? new Intl.RelativeTimeFormat('en').format(-Math.floor(passed / unit[1]), unit[0]) : 'just now';
}
