// Entry point: installs and removes companions.
export {
  COMPANION_AGENTS,
  companionPath,
  connect,
  disconnect,
  isConnected,
  refreshConnected,
  whatConnectingChanges,
} from "./connect/installer.ts";
