export { readState as readLifecycle } from "../session-state.ts";
