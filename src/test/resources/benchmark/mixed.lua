-- Posts batches for wrk. Java writes the pieces, so a request here costs one concatenation.
-- Arguments: the pieces' file, a prefix for session ids, the path, and the Authorization header.
local LIVE_SESSIONS, BATCHES_A_SESSION = 1000, 10
local heads, blocks = {}, {}
local run, start, sent = nil, nil, 0

local function split(line)
  local parts = {}
  for part in (line .. "\t"):gmatch("(.-)\t") do
    parts[#parts + 1] = part:gsub("\\n", "\n")
  end
  return parts
end

function init(args)
  for line in io.lines(args[1]) do
    table.insert(line:sub(1, 1) == "H" and heads or blocks, split(line:sub(2)))
  end
  run = args[2]
  start = "POST " .. args[3] .. " HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
    .. (args[4] and "Authorization: " .. args[4] .. "\r\n" or "") .. "Content-Length: "
end

-- A head describes a session, with gaps for its ids. A block holds events, with gaps for the head.
function request()
  sent = sent + 1
  local slot = sent % LIVE_SESSIONS
  local step = math.floor(sent / LIVE_SESSIONS) + slot % BATCHES_A_SESSION
  local session = math.floor(step / BATCHES_A_SESSION) * LIVE_SESSIONS + slot
  local parts = heads[session % #heads + 1]
  local head = parts[1]
  if parts[2] then head = head .. string.format("%s-%012d", run, session) .. parts[2] end
  if parts[3] then head = head .. string.format("%s-%012d", run, sent) .. parts[3] end
  local body = table.concat(blocks[math.random(#blocks)], head)
  return start .. #body .. "\r\n\r\n" .. body
end

dofile("src/test/resources/benchmark/result.lua")
