import type { Instance } from "./instance.ts";
import { fromSpeeds } from "./parts.ts";

/*
 * Four bytes give the length of a JSON outline of the instance, in which each typed array is
 * replaced by its type and length. The arrays' own bytes follow in the same order, little-endian.
 */
const PREFIX_BYTES = 4;
const ARRAY_TYPES = { Float64Array, Int32Array };

interface Placeholder {
  array: keyof typeof ARRAY_TYPES;
  items: number;
}

export function encodeInstance(instance: Instance): Uint8Array {
  const arrays: Uint8Array[] = [];
  // Times that follow from speeds are worked out again, which is quicker than moving them.
  const essential = instance.speeds ? { ...instance, times: undefined } : instance;
  const outline = JSON.stringify(essential, (_, value: unknown) => {
    if (value instanceof Float64Array || value instanceof Int32Array) {
      arrays.push(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
      return { array: value.constructor.name, items: value.length };
    }
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
  const prefix = Buffer.alloc(PREFIX_BYTES);
  prefix.writeUInt32LE(Buffer.byteLength(outline));
  return Buffer.concat([prefix, Buffer.from(outline), ...arrays]);
}

export function decodeInstance(content: Uint8Array): Instance {
  let offset = PREFIX_BYTES + new DataView(content.buffer, content.byteOffset).getUint32(0, true);
  const outline = new TextDecoder().decode(content.subarray(PREFIX_BYTES, offset));
  const instance: Instance = JSON.parse(outline, (_, value: unknown) => {
    if (!isPlaceholder(value)) return value;
    // Copied, since `content` need not be aligned.
    const array = new ARRAY_TYPES[value.array](value.items);
    new Uint8Array(array.buffer).set(content.subarray(offset, offset + array.byteLength));
    offset += array.byteLength;
    return array;
  });
  return instance.speeds ? { ...instance, ...fromSpeeds(instance.speeds.length, instance.speeds.mips) } : instance;
}

const isPlaceholder = (value: unknown): value is Placeholder =>
  typeof value === "object" && value !== null && "array" in value;
