-- Replaces or deletes rows, and tells of each whether it did.
-- KEYS: the rows and their index.
-- ARGV: for each row its name, its old revision, its new one, and what is to be stored.
local rows, index = KEYS[1], KEYS[2]
local applied, joining, n = {}, {}, 0
for i = 1, #ARGV, 4 do
  local name, old, new, stored = ARGV[i], ARGV[i + 1], ARGV[i + 2], ARGV[i + 3]
  local applies = 0
  if old ~= '' then
    applies = redis.call('ZREM', index, name .. '\0' .. old)
    if applies == 1 and new == '' then redis.call('HDEL', rows, name) end
    if applies == 1 and new ~= '' then redis.call('HSET', rows, name, stored) end
  elseif new ~= '' then
    applies = redis.call('HSETNX', rows, name, stored)
  end
  if applies == 1 and new ~= '' then joining[n + 1], joining[n + 2], n = '0', name .. '\0' .. new, n + 2 end
  applied[#applied + 1] = applies
end
-- One command is much quicker than one a row.
if n > 0 then redis.call('ZADD', index, unpack(joining)) end
return applied
