-- Replaces or deletes one post, with its place on every list.
-- KEYS: the post, the slugs, the list sizes, the old lists, the new lists.
-- ARGV: slug, old revision, old place, number of old lists, length of a list
--       key's prefix, new revision, new entry, then the post's fields and values.
local post, slugs, sizes = KEYS[1], KEYS[2], KEYS[3]
local slug, old_rev, old_place, old_lists, prefix, new_rev, entry =
  ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4]), tonumber(ARGV[5]), ARGV[6], ARGV[7]

if (redis.call('HGET', post, 'rev') or '') ~= old_rev then return 0 end

-- Scripts don't roll back, but only their first write can fail for lack of memory.
if new_rev == '' then
  redis.call('DEL', post)
else
  redis.call('HSET', post, unpack(ARGV, 8))
end
if old_rev ~= '' then redis.call('ZREM', slugs, slug .. ' ' .. old_rev) end
if new_rev ~= '' then redis.call('ZADD', slugs, 0, slug .. ' ' .. new_rev) end

for i = 4, #KEYS do
  local growth
  if i < 4 + old_lists then
    growth = -redis.call('ZREMRANGEBYLEX', KEYS[i], '[' .. old_place .. ' ', '(' .. old_place .. '!')
  else
    growth = redis.call('ZADD', KEYS[i], 0, entry)
  end
  local list = string.sub(KEYS[i], prefix + 1)
  if growth ~= 0 and redis.call('HINCRBY', sizes, list, growth) <= 0 then redis.call('HDEL', sizes, list) end
end
return 1
