/** The little arithmetic that figures do for themselves. */

/** Interpolated, as NumPy's is. Gaps are left out. */
export function quantiles(values: readonly (number | null)[], shares: number[]): number[] {
  const sorted = Float64Array.from(values.filter((value) => value !== null)).sort();
  return shares.map((share) => {
    const position = share * (sorted.length - 1);
    const [below = NaN, above = NaN] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
    return below + (above - below) * (position % 1);
  });
}

export const mean = (values: number[]) => values.reduce((a, b) => a + b, 0) / values.length;

export const distinct = <T>(values: Iterable<T>) => [...new Set(values)];

/** In order of first appearance. */
export function grouped<T>(items: readonly T[], key: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(key(item));
    if (group) group.push(item);
    else groups.set(key(item), [item]);
  }
  return groups;
}

/** Up to `classes - 1` round numbers that split the values into classes of about equal size. */
export function quantileBreaks(values: readonly (number | null)[], classes = 6): number[] {
  const shares = Array.from({ length: classes - 1 }, (_, index) => (index + 1) / classes);
  const found = quantiles(values, shares).filter(Number.isFinite);
  return distinct(found.map((value) => Number(value.toPrecision(2))));
}

/** Nine round numbers around zero, which reach nearly all of these differences of shares. */
export function symmetricBreaks(values: readonly number[]): number[] {
  const [reach = 0] = quantiles(values.map(Math.abs), [0.98]);
  const step = [1, 2, 5, 10, 15].find((points) => 5 * points >= 100 * reach) ?? 20;
  return [-4, -3, -2, -1, 0, 1, 2, 3, 4].map((multiple) => (multiple * step) / 100);
}

/** Up to three round numbers within the range of these positive values. */
export function logTicks(values: number[]): number[] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const powers = Array.from({ length: 16 }, (_, index) => 10 ** (index - 6));
  const sets = [[1, 2, 5], [1, 3], [1]].map((digits) =>
    powers
      .flatMap((power) => digits.map((digit) => digit * power))
      .filter((tick) => tick >= least && tick <= most),
  );
  return (
    sets.find((ticks) => ticks.length <= 3) ?? sets.at(-1)!.filter((_, index) => index % 2 === 0)
  );
}
