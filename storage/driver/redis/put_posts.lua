-- Replaces or deletes posts, with their entries on every list, and tells of each whether it did.
-- KEYS: the slugs and the list sizes; for each write the post and where it is staged; then the lists.
-- ARGV: the number of writes; for each its slug, old revision and sort key, and new revision and entry;
--   then for each list its name, the writes that leave it and those that join it, a byte each.
local slugs, sizes, writes = KEYS[1], KEYS[2], tonumber(ARGV[1])

-- Each set gets its new members in one command, which is much quicker than one each.
local members, n = {}, 0
local function add_members(set)
  local added = n > 0 and redis.call('ZADD', set, unpack(members, 1, n)) or 0
  n = 0
  return added
end

-- Scripts don't roll back, but one that has written is never stopped for lack of memory.
local applied, sort_keys, entries = {}, {}, {}
for i = 1, writes do
  local post, staged = KEYS[2 * i + 1], KEYS[2 * i + 2]
  local slug, old, sort_key, new, entry = unpack(ARGV, 5 * i - 3, 5 * i + 1)
  local applies = old == '' or redis.call('HGET', post, 'rev') == old
  if applies and old ~= '' then
    redis.call('DEL', post)
    redis.call('ZREM', slugs, slug .. ' ' .. old)
    sort_keys[i] = sort_key
  end
  if applies and new ~= '' then
    applies = redis.call('RENAMENX', staged, post) == 1
    if applies then entries[i], members[n + 1], members[n + 2], n = entry, '0', slug .. ' ' .. new, n + 2 end
  end
  applied[i] = applies and 1 or 0
end
add_members(slugs)

local at = 5 * writes + 2
for k = 2 * writes + 3, #KEYS do
  local list, name, leaving, joining = KEYS[k], unpack(ARGV, at, at + 2)
  local growth = 0
  for j = 1, #leaving do
    local sort_key = sort_keys[string.byte(leaving, j)]
    if sort_key then growth = growth - redis.call('ZREMRANGEBYLEX', list, '[' .. sort_key .. ' ', '(' .. sort_key .. '!') end
  end
  for j = 1, #joining do
    local entry = entries[string.byte(joining, j)]
    if entry then members[n + 1], members[n + 2], n = '0', entry, n + 2 end
  end
  growth, at = growth + add_members(list), at + 3
  if growth ~= 0 and redis.call('HINCRBY', sizes, name, growth) <= 0 then redis.call('HDEL', sizes, name) end
end
return applied
