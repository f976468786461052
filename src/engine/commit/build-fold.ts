export { buildFold, findObstacle } from "../deliver/build-fold.ts";
