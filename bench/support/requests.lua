-- Sends the requests of a file in turn. They are separated by NUL. Twelve "@" in one become a number that no
-- other request has.
local requests, turn, serial = {}, 0, 0

function init(args)
  for text in io.open(args[1]):read('*a'):gmatch('[^%z]+') do requests[#requests + 1] = text end
  serial = tonumber(args[2])
end

function request()
  turn = turn % #requests + 1
  if serial == 0 then return requests[turn] end
  serial = serial + 1
  return (requests[turn]:gsub('@@@@@@@@@@@@', string.format('%012d', serial)))
end

function done(summary, latency)
  local e = summary.errors
  print(string.format('{"requests":%d,"seconds":%f,"p99":%f,"errors":%d}', summary.requests, summary.duration / 1e6,
    latency:percentile(99) / 1e3, e.connect + e.read + e.write + e.status + e.timeout))
end
