-- Returns the first entries of several lists together, each entry once.
-- KEYS: the lists. ARGV: where to start, 1 to run backwards, the limit.
local backwards, limit = ARGV[2] == '1', tonumber(ARGV[3])
local command, far = 'ZRANGEBYLEX', '+'
if backwards then command, far = 'ZREVRANGEBYLEX', '-' end

-- Lua's own < follows the server's locale, and lists follow bytes.
local function precedes(a, b)
  local i, x, y = 16, tonumber(string.sub(a, 1, 15)), tonumber(string.sub(b, 1, 15))
  while x and x == y do
    i, x, y = i + 1, string.byte(a, i), string.byte(b, i)
  end
  return x and y and (x < y) ~= backwards
end

local page = {}
for _, list in ipairs(KEYS) do
  -- Once the page is full, only what comes before its end can matter.
  local to = #page == limit and '(' .. page[limit] or far
  local at = 1
  for _, entry in ipairs(redis.call(command, list, '(' .. ARGV[1], to, 'LIMIT', 0, limit)) do
    while page[at] and page[at] ~= entry and precedes(page[at], entry) do at = at + 1 end
    if at > limit then break end
    if page[at] ~= entry then
      table.insert(page, at, entry)
      page[limit + 1] = nil
    end
  end
end
return page
