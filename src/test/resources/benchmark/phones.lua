-- Posts gzipped batches for wrk. Java has compressed each up to its ids, which follow here in a stored block, so a
-- request costs a checksum of its last few hundred bytes.
-- Arguments: the pieces' file, a prefix for ids, the path, and the Authorization header.
local ffi = require("ffi")
ffi.cdef("unsigned long crc32(unsigned long crc, const char *bytes, unsigned length);")
local zlib = ffi.load("libz.so.1")

local LIVE_SESSIONS, BATCHES_A_SESSION, INSTALLS = 10000, 2, 1000000
local pieces, run, start, sent = {}, nil, nil, 0

function init(args)
  local file = io.open(args[1], "rb")
  for line in file:lines() do
    local packed, size, checksum, rest = line:match("(%d+) (%d+) (%d+) (.*)")
    local format = rest:gsub("<%a+>", "%%s")
    pieces[#pieces + 1] = { start = file:read(tonumber(packed)), size = tonumber(size), checksum = tonumber(checksum), rest = format }
  end
  run = args[2]
  start = "POST " .. args[3] .. " HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Encoding: gzip\r\n"
    .. (args[4] and "Authorization: " .. args[4] .. "\r\n" or "") .. "Content-Length: "
end

local word = ffi.new("uint32_t[1]")

local function little(number, bytes)
  word[0] = number
  return ffi.string(word, bytes)
end

function request()
  sent = sent + 1
  -- Networks differ, so sessions that start together do not send their second batch together.
  local round = math.floor(sent / LIVE_SESSIONS)
  local slot = sent * (round % 2 == 0 and 1 or 7919) % LIVE_SESSIONS
  local step = round + slot % BATCHES_A_SESSION
  local session = math.floor(step / BATCHES_A_SESSION) * LIVE_SESSIONS + slot
  local piece = pieces[(session * BATCHES_A_SESSION + step % BATCHES_A_SESSION) % #pieces + 1]
  -- Scattered, as UUIDs are in an index.
  local install = string.format("%08x-0000-4000-8000-000000000000", session % INSTALLS * 2654435761 % 2 ^ 32)
  local rest = piece.rest:format(install, string.format("%s-%012d", run, session), string.format("%s-%012d", run, sent))
  local body = piece.start .. "\1" .. little(#rest, 2) .. little(65535 - #rest, 2) .. rest
    .. little(zlib.crc32(piece.checksum, rest, #rest), 4) .. little(piece.size + #rest, 4)
  return start .. #body .. "\r\n\r\n" .. body
end

dofile("src/test/resources/benchmark/result.lua")
