-- Replaces or deletes posts, with their places on every list, and tells of each whether it did.
-- KEYS: the slugs, the list sizes, then other keys, which ARGV names by number.
-- ARGV: the length of a list key's prefix. Then for each write the post's key and slug, and
--   the old revision; if there is one, the old place and lists;
--   the new revision; if there is one, the key that the post is staged at, its entry and lists.
-- Lists come as their number and then their keys.
local slugs, sizes, prefix, at, last = KEYS[1], KEYS[2], tonumber(ARGV[1]), 1, #ARGV
local function take()
  at = at + 1
  return ARGV[at]
end
local function take_key() return KEYS[tonumber(take())] end

-- Each set gets its new members in one command, which is much quicker than one each.
local applied, joining, growth = {}, {}, {}
local function join(set, member)
  local members = joining[set] or {}
  local n = #members
  joining[set], members[n + 1], members[n + 2] = members, '0', member
end

-- Scripts don't roll back, but one that has written is never stopped for lack of memory.
while at < last do
  local post, slug, old = take_key(), take(), take()
  local applies = old == '' or redis.call('HGET', post, 'rev') == old
  if old ~= '' then
    local place = take()
    for _ = 1, tonumber(take()) do
      local list = take_key()
      if applies then growth[list] = (growth[list] or 0) - redis.call('ZREMRANGEBYLEX', list, '[' .. place .. ' ', '(' .. place .. '!') end
    end
    if applies then redis.call('DEL', post) redis.call('ZREM', slugs, slug .. ' ' .. old) end
  end
  local new = take()
  if new ~= '' then
    local staged, entry = take_key(), take()
    applies = applies and redis.call('RENAMENX', staged, post) == 1
    for _ = 1, tonumber(take()) do
      local list = take_key()
      if applies then join(list, entry) end
    end
    if applies then join(slugs, slug .. ' ' .. new) end
  end
  applied[#applied + 1] = applies and 1 or 0
end

for set, members in pairs(joining) do growth[set] = (growth[set] or 0) + redis.call('ZADD', set, unpack(members)) end
growth[slugs] = nil
for key, n in pairs(growth) do
  local list = string.sub(key, prefix + 1)
  if n ~= 0 and redis.call('HINCRBY', sizes, list, n) <= 0 then redis.call('HDEL', sizes, list) end
end
return applied
