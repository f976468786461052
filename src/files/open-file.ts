// Reads parts of a file synchronously. For a small part that costs a fraction of a trip through the thread pool.
import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";

export interface OpenFile {
  size: number;
  /** Fills as much of the buffer as the file has from `position`, and gives that part. */
  read(buffer: Buffer, position: number): Buffer;
}

export async function withFile<T>(file: string, use: (opened: OpenFile) => T | Promise<T>): Promise<T> {
  // Without the second flag, opening a named pipe would halt the process.
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return await use({
      size: fstatSync(descriptor).size,
      read: (buffer, position) => buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, position)),
    });
  } finally {
    closeSync(descriptor);
  }
}
