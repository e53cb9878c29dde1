-- Returns the first entries of several lists together, each entry once.
-- KEYS: the lists. ARGV: where to start, whether to run backwards, the limit.
local backwards, limit = ARGV[2] == 'true', tonumber(ARGV[3])
local command, from, to = 'ZRANGEBYLEX', '(' .. ARGV[1], '+'
if backwards then command, to = 'ZREVRANGEBYLEX', '-' end

-- Each entry starts with its time, which is read once.
local times = {}

-- Lua's own < follows the server's locale, and lists follow bytes.
local function precedes(a, b)
  local i, x, y = 16, times[a], times[b]
  while x and x == y do
    i, x, y = i + 1, string.byte(a, i), string.byte(b, i)
  end
  return x and y and (x < y) ~= backwards
end

local page = {}
for k = 1, #KEYS do
  local entries, at = redis.call(command, KEYS[k], from, to, 'LIMIT', '0', ARGV[3]), 1
  for i = 1, #entries do
    local entry = entries[i]
    times[entry] = tonumber(string.sub(entry, 1, 15))
    while page[at] and page[at] ~= entry and precedes(page[at], entry) do at = at + 1 end
    if at > limit then break end
    if page[at] ~= entry then
      table.insert(page, at, entry)
      page[limit + 1] = nil
    end
  end
  -- Once the page is full, only what comes before its end can matter.
  if entries[1] and page[limit] then to = '(' .. page[limit] end
end
return page
