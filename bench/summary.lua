-- Makes wrk end its output with one line of JSON. It runs once, after the load.
function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"requests": %d, "durationUs": %d, "p99Us": %d, "failures": %d}',
    summary.requests,
    summary.duration,
    latency:percentile(99),
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
