// Usage: node scripts/tools/isolated.js COMMAND [ARG...]
// Runs the command where only loopback exists, so that no agent under test can reach a real service.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const UNSHARE = ["unshare", "-rn", "sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"];

/** The words to put before a command: none, with a warning, where the system has no network namespaces for us. */
export function isolation() {
  const [command, ...args] = UNSHARE;
  if (spawnSync(command, [...args, "true"]).status === 0) return UNSHARE;
  console.error("This system allows no network namespace (`unshare -rn`, `ip`), so the network stays reachable.");
  return [];
}

/** Runs `prepare`, which may need the network, and then the calling script again with only loopback. Returns in that run. */
export function continueIsolated(prepare) {
  if (process.env.FOLDCHECK_ISOLATED) return;
  prepare();
  const [command, ...args] = [...isolation(), process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const env = { ...process.env, FOLDCHECK_ISOLATED: "1" };
  process.exit(spawnSync(command, args, { stdio: "inherit", env }).status ?? 1);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (process.argv.length < 3) {
    console.error("Usage: node scripts/tools/isolated.js COMMAND [ARG...]");
    process.exit(2);
  }
  const [command, ...args] = [...isolation(), ...process.argv.slice(2)];
  const { status, error } = spawnSync(command, args, { stdio: "inherit" });
  if (error) console.error(error.message);
  process.exit(status ?? 1);
}
