// Reads parts of a file synchronously. For a small part that costs a fraction of a trip through the thread pool.
import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";

export interface OpenFile {
  size: number;
  /** Up to `length` bytes from `position`, within `size`. */
  read(position: number, length: number): Buffer;
}

export async function withFile<T>(file: string, use: (opened: OpenFile) => T | Promise<T>): Promise<T> {
  // Without the second flag, opening a named pipe would halt the process.
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size } = fstatSync(descriptor);
    function read(position: number, length: number): Buffer {
      const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(length, size - position)));
      return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, position));
    }
    return await use({ size, read });
  } finally {
    closeSync(descriptor);
  }
}
