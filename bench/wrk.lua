-- Given a last id, the number that ends the path runs from 1 to it, and round again.
function init(args)
  local last_id = tonumber(args[1])
  if not last_id then return end
  local requests = {}
  for id = 1, last_id do
    requests[id] = wrk.format(nil, (wrk.path:gsub("%d+$", id)))
  end
  local id = 0
  function request()
    id = id % last_id + 1
    return requests[id]
  end
end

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
