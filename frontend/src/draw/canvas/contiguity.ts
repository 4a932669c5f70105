/**
 * The blocks that no path within the drawing joins to the home.
 *
 * Null when that depends on a block whose neighbors are not loaded. Calling a joined block stray
 * would be worse than leaving the check to the server.
 */
export function strayBlocks(
  home: number,
  blocks: ReadonlySet<number>,
  neighbors: ReadonlyMap<number, number[]>,
): number[] | null {
  const reached = new Set([home]);
  let certain = true;
  for (const block of reached) {
    const next = neighbors.get(block);
    if (!next) certain = false;
    for (const neighbor of next ?? []) if (blocks.has(neighbor)) reached.add(neighbor);
  }
  const strays = [...blocks].filter((block) => !reached.has(block));
  return certain || strays.length === 0 ? strays : null;
}
