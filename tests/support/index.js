export { cleanEnvironment, easelBinary, runEasel } from "./binary.js";
export {
  createCustomBlock,
  createRoute,
  createScriptRoute,
  createWorkflow,
  editCanvas,
  openShop,
  publish,
  script,
} from "./builders.js";
export { temporaryFolder } from "./cleanup.js";
export { startEasel } from "./easel.js";
export { sendJson, startMock } from "./mock-server.js";
export { isRunning } from "./proc.js";
export { runProgram } from "./program.js";
export { connectRaw, rawRequest, requestHead } from "./raw-http.js";
export { eventually, inTime } from "./waiting.js";
