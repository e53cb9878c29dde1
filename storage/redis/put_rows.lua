-- Replaces or deletes rows of one shelf, and tells of each whether it did.
-- KEYS: the shelf's values, revisions and keys, and the names of all rows.
-- ARGV: what the names on this shelf start with, then all the rows' keys, all
--       their old revisions, their new ones, and their values.
local values, revs, keys, names = unpack(KEYS)
local n = (#ARGV - 1) / 4
local stored = redis.call('HMGET', revs, unpack(ARGV, 2, n + 1))

-- Each key gets its share in one command, which is much quicker than one a row.
local applied, taken, at = {}, {}, 1
local new_values, new_revs, new_keys, new_names = {}, {}, {}, {}
for i = 1, n do
  local key, old, new, value = ARGV[1 + i], ARGV[1 + n + i], ARGV[1 + 2 * n + i], ARGV[1 + 3 * n + i]
  local applies = (stored[i] or '') == old and not taken[key]
  if applies and new == '' then
    redis.call('HDEL', values, key) redis.call('HDEL', revs, key)
    redis.call('ZREM', keys, key) redis.call('ZREM', names, ARGV[1] .. key)
  elseif applies then
    new_values[at], new_values[at + 1], new_revs[at], new_revs[at + 1] = key, value, key, new
    new_keys[at], new_keys[at + 1], new_names[at], new_names[at + 1] = '0', key, '0', ARGV[1] .. key
    at = at + 2
  end
  applied[i], taken[key] = applies and 1 or 0, taken[key] or applies
end
if at > 1 then
  redis.call('HSET', values, unpack(new_values)) redis.call('HSET', revs, unpack(new_revs))
  redis.call('ZADD', keys, unpack(new_keys)) redis.call('ZADD', names, unpack(new_names))
end
return applied
