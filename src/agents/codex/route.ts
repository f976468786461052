// A thread that Codex's daemon holds is archived, written to and unarchived. The terminal UI then loads it again.
// Archiving aborts a turn and ends background terminals, so it waits until there are none.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import which from "which";
import { plural } from "../../core/format.ts";
import { list, object, strings, text } from "../../core/json.ts";
import { canonical } from "../../files/paths.ts";
import type { Identity } from "../agent.ts";
import type { Access, Route } from "../route.ts";
import { type Call, withDaemon } from "./daemon.ts";
import { homeOf } from "./thread.ts";

const CLOSED: Access = { type: "closed" };
const busy = (reason: string): Access => ({ type: "busy", reason });

const readThread = async (call: Call, threadId: string) => object((await call("thread/read", { threadId })).thread);

/** The daemon's own copy of Codex, else the person's. */
async function findProgram(home: string): Promise<string | null> {
  const own = join(home, "packages", "app-server-daemon", "current", "bin", "codex");
  const found = existsSync(own) ? own : await which("codex", { nothrow: true });
  // A relative folder on PATH would let the workspace supply the program.
  return found && isAbsolute(found) ? found : null;
}

async function findAccess(call: Call, { id, file }: Identity): Promise<Access> {
  const loaded = strings((await call("thread/loaded/list", {})).data);
  // The panel and `codex --no-daemon` hold their threads in servers of their own.
  if (!loaded.includes(id)) return CLOSED;
  const threads = await Promise.all(loaded.map((each) => readThread(call, each)));
  const own = threads.find((thread) => thread.id === id);
  // A copy of the thread's file has its id too.
  if (!own || (await canonical(text(own.path))) !== file) return CLOSED;

  // Its subagents are archived with it.
  const family = threads.filter(
    ({ sessionId, attachedToThreadId }) => sessionId === own.sessionId || attachedToThreadId === id,
  );
  const isWorking = ({ status }: typeof own) => !["idle", "systemError"].includes(text(object(status).type));
  if (family.some(isWorking)) return busy("Codex is in the middle of a turn.");
  const terminals = await Promise.all(
    family.map((each) => call("thread/backgroundTerminals/list", { threadId: each.id })),
  );
  const running = terminals.flatMap(({ data }) => list(data)).length;
  if (running) {
    return busy(
      `Codex has ${plural(running, "background terminal")}, which this would end. Type /stop in Codex if that is fine.`,
    );
  }
  // Either would start a turn at any moment. A daemon that does not know the method has no such thing.
  const ask = (method: string) => call(method, { threadId: id }).catch(() => object(undefined));
  const [{ goal }, { data: prompts }] = await Promise.all([ask("thread/goal/get"), ask("thread/queue/list")]);
  if (object(goal).status === "active") return busy("Codex is working on a goal.");
  if (list(prompts).length) return busy("Codex has queued prompts.");
  // Asked last, to leave a new prompt the least time to get in before the thread is archived.
  return isWorking(await readThread(call, id)) ? busy("Codex is in the middle of a turn.") : { type: "open" };
}

/**
 * Starts a process that unarchives the thread if this one dies, or fails to. It waits a moment first, since the daemon
 * may still be archiving. Gives the function to call at the end.
 */
async function startGuard(program: string, home: string, id: string): Promise<(isUnarchived: boolean) => void> {
  const script = 'read -r done || { sleep 1; exec "$0" unarchive "$1"; }';
  const env = { ...process.env, CODEX_HOME: home };
  const guard = spawn("/bin/sh", ["-c", script, program, id], {
    cwd: home,
    env,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  await once(guard, "spawn");
  guard.unref();
  guard.stdin.on("error", () => {});
  return (isUnarchived) => void guard.stdin.end(isUnarchived ? "\n" : "");
}

export const route: Route = {
  async access(session) {
    const home = homeOf(session.file);
    const access = await withDaemon(home, (call) => findAccess(call, session)).catch(() => CLOSED);
    return access.type === "closed" || (await findProgram(home)) ? access : CLOSED;
  },

  async borrow(session, write) {
    const { id: threadId } = session;
    const home = homeOf(session.file);
    const program = await findProgram(home);
    if (!program) return false;
    const endGuard = await startGuard(program, home, threadId);
    let [isBegun, isArchived] = [false, false];
    try {
      return await withDaemon(home, async (call) => {
        if ((await findAccess(call, session)).type !== "open") return false;
        isBegun = isArchived = true;
        await call("thread/archive", { threadId });
        try {
          await write(text((await readThread(call, threadId)).path));
        } finally {
          // Resuming it is left to the terminal UI, which would otherwise lose its own tools.
          isArchived = await call("thread/unarchive", { threadId }).then(
            () => false,
            () => true,
          );
        }
        return true;
      });
    } catch (error) {
      // A daemon that has gone away meanwhile has changed nothing, and the change can wait.
      if (isBegun) throw error;
      return false;
    } finally {
      endGuard(!isArchived);
    }
  },
};
