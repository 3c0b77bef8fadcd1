-- Prints what Load reads: the requests that were stored, the errors, and in microseconds the run and the p99.
function done(summary, latency)
  local e = summary.errors
  print(string.format("RESULT %d %d %d %d", summary.requests - e.status, e.status + e.connect + e.read + e.write + e.timeout,
    summary.duration, latency:percentile(99)))
end
