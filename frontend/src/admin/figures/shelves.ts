/** Lays items out from left to right, starting a new shelf when the next would not fit. */
export function shelve<T extends { width: number }>(items: T[], width: number, gap: number) {
  let [x, shelf] = [0, 0];
  return items.map((item) => {
    if (x > 0 && x + item.width > width) [x, shelf] = [0, shelf + 1];
    const placed = { ...item, x, shelf };
    x += item.width + gap;
    return placed;
  });
}
