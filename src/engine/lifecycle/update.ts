export { type LockedState, withState as withLifecycle } from "../session-state.ts";
