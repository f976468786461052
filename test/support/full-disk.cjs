// Preloaded with --require, on Linux. Leaves the folder `disk` room for one more page, as if its disk were nearly full.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { resolve } = require("node:path");

let room = 4096;
const isOnDisk = (descriptor) => fs.readlinkSync(`/proc/self/fd/${descriptor}`).startsWith(`${resolve("disk")}/`);
const noSpace = () => Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC", syscall: "write" });

const { writeSync } = fs;
fs.writeSync = (descriptor, bytes, ...rest) => {
  if (!isOnDisk(descriptor)) return writeSync(descriptor, bytes, ...rest);
  if (room === 0) throw noSpace();
  const [offset = 0, length = bytes.length - offset, position] = rest;
  const written = writeSync(descriptor, bytes, offset, Math.min(length, room), position);
  room -= written;
  return written;
};

const { open } = fs.promises;
fs.promises.open = async (...args) => {
  const handle = await open(...args);
  if (!isOnDisk(handle.fd)) return handle;
  handle.writeFile = async (content) => {
    const bytes = Buffer.isBuffer(content) ? content : Buffer.from([...content].join(""));
    for (let done = 0; done < bytes.length; ) done += fs.writeSync(handle.fd, bytes, done);
  };
  return handle;
};
syncBuiltinESMExports();
