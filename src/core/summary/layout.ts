// How the engine reads a summary's structure.
export { layoutOf } from "../record/layout.ts";
