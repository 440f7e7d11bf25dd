/** Above the most tasks that an instance may have, and small enough to share a double with 31 more bits. */
const INDEX_RANGE = 1 << 21;

/**
 * The indexes of values that are at least 0, by value and then by index. Packing a value's leading bits
 * and its index into one number lets the engine sort with no comparison function.
 */
export function ascendingIndexes(values: Float64Array): Int32Array {
  const leading = new Int32Array(new Float32Array(values).buffer);
  const packed = new Float64Array(values.length);
  for (let index = 0; index < packed.length; index++) packed[index] = leading[index]! * INDEX_RANGE + index;
  packed.sort();

  const indexes = new Int32Array(values.length);
  for (let position = 0; position < packed.length; position++)
    indexes[position] = packed[position]! & (INDEX_RANGE - 1);
  for (let start = 0, end = 1; start < indexes.length; start = end++) {
    while (end < indexes.length && leading[indexes[end]!] === leading[indexes[start]!]) end++;
    if (end - start > 1) indexes.subarray(start, end).sort((a, b) => values[a]! - values[b]! || a - b);
  }
  return indexes;
}
