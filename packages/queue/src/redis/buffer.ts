/** The same memory as a `Buffer`, the only kind of bytes that ioredis sends as they are. */
export const bufferOf = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);
