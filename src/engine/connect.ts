// Entry point: connects agents, and says whether they work.
export { type Diagnosis, diagnose } from "./connect/doctor.ts";
export {
  COMPANION_AGENTS,
  companionPath,
  connect,
  disconnect,
  isConnected,
  refreshConnected,
  whatConnectingChanges,
} from "./connect/installer.ts";
