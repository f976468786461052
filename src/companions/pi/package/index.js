// Pi looks for this name. It compiles a .js file before running it, and loads an .mjs file as it is.
export { default } from "./engine.mjs";
