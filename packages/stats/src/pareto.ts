/** The indexes of the points that no other point matches on both coordinates and beats on one. Lower is better. */
export function paretoFront(points: readonly (readonly [number, number])[]): number[] {
  const order = [...points.keys()].sort((a, b) => points[a]![0] - points[b]![0] || points[a]![1] - points[b]![1]);
  const front: number[] = [];
  for (const index of order) {
    const [x, y] = points[index]!;
    const last = points[front.at(-1) ?? -1];
    if (!last || y < last[1] || (y === last[1] && x === last[0])) front.push(index);
  }
  return front;
}
