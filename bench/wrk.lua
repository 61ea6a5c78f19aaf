-- The arguments are a last id, or 0, and perhaps a file of JSON to POST.
-- Given a last id, the number that ends the path runs from 1 to it, and round again.
function init(args)
  local last_id, body_file = tonumber(args[1]), args[2]
  if body_file then
    wrk.method = "POST"
    wrk.headers["Content-Type"] = "application/json"
    wrk.body = assert(io.open(body_file, "rb")):read("*a")
  end
  if last_id == 0 then return end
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
