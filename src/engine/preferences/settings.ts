export { type Config as Settings, DEFAULT_CONFIG as DEFAULT_SETTINGS } from "../config.ts";
