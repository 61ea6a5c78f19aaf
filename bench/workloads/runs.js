import { measureDurableRuns } from "../durable-runs.js";

export default {
  description: "durable runs of a workflow, started over HTTP and counted when finished",
  report: measureDurableRuns,
};
