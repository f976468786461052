// Preloaded with --require. Kills its own process at step KILL_AT, where a step is any call that changes the disk.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

let steps = 0;
const isFatal = () => ++steps === Number(process.env.KILL_AT);
const die = () => process.kill(process.pid, "SIGKILL");

function watch(owner, ...names) {
  for (const name of names) {
    const original = owner[name];
    owner[name] = function (...args) {
      if (isFatal()) die();
      return original.apply(this, args);
    };
  }
}

const { writeSync } = fs;
fs.writeSync = (descriptor, bytes, ...rest) => {
  if (descriptor > 2 && isFatal()) {
    writeSync(descriptor, bytes.subarray(0, bytes.length / 2));
    die();
  }
  return writeSync(descriptor, bytes, ...rest);
};
watch(fs, "writeSync", "renameSync");
watch(fs.promises, "rm");

const { open } = fs.promises;
fs.promises.open = async (...args) => {
  const handle = await open(...args);
  watch(handle, "writeFile");
  return handle;
};
syncBuiltinESMExports();
