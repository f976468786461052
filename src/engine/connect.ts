// Entry point: connects agents, and says whether they work.

export {
  COMPANION_AGENTS,
  companionPath,
  connect,
  disconnect,
  isConnected,
  refreshConnected,
  whatConnectingChanges,
} from "./connect/installer.ts";
export { type Diagnosis, diagnose } from "./doctor.ts";
