-- What a script gets of Lua's own library, and the freezing that keeps all state in the host.
-- Nothing here may depend on an address, on the clock or on the order of a hash table.

local host = ...
local HANDLE = host.handle

-- The entries of each sealed table.
local contents = {}

local function refuse_change()
  error("this changes a table or a global variable that was made when the file was loaded, and so would "
    .. "carry over into other games. Keep what changes in `counters`, or in a `local` of this function", 0)
end

local function length(sealed)
  return #contents[sealed]
end

-- Makes a table read-only, in place. Only its handle stays in it.
local function seal(open)
  local entries = {}
  for key, value in next, open do
    if key ~= HANDLE then
      entries[key], open[key] = value, nil
    end
  end
  contents[open] = setmetatable(entries, getmetatable(open))
  return setmetatable(open, { __index = entries, __newindex = refuse_change, __len = length })
end

-- The host's own functions and counters, and all that is frozen already.
local settled = {}

-- Seals every table that can be reached from `value`, and refuses a function that assigns to a variable outside it.
local function freeze(value)
  local kind = type(value)
  if (kind ~= "table" and kind ~= "function") or settled[value] then
    return
  end
  settled[value] = true
  if kind == "table" then
    for key, entry in next, contents[value] or contents[seal(value)] do
      freeze(key)
      freeze(entry)
    end
  elseif debug.getinfo(value, "S").what ~= "C" then
    for _, assignment in ipairs(host.assignments(string.dump(value))) do
      local name, line = debug.getupvalue(value, assignment[1]), assignment[2]
      if name ~= host.count then
        local place = debug.getinfo(value, "S").source == host.chunk and "rules:" .. line .. ": " or ""
        error(place .. "`" .. name .. "` is declared outside this function, so a change to it would carry over "
          .. "into other games. Keep what changes in `counters`", 0)
      end
    end
    for index = 1, debug.getinfo(value, "u").nups do
      freeze((select(2, debug.getupvalue(value, index))))
    end
  end
end

local function text_of(value)
  local kind = type(value)
  if kind == "table" then
    return contents[value] and rawget(value, HANDLE) and contents[value].name or "table"
  end
  return kind == "function" and "function" or tostring(value)
end

local function texts_of(...)
  local texts = table.pack(...)
  for index = 1, texts.n do
    texts[index] = type(texts[index]) == "number" and texts[index] or text_of(texts[index])
  end
  return texts
end

local function format(pattern, ...)
  if string.find(string.gsub(pattern, "%%%%", ""), "%%[-+ #%d.]*p") then
    error("`%p` shows an address, which differs from run to run", 0)
  end
  local texts = texts_of(...)
  return string.format(pattern, table.unpack(texts, 1, texts.n))
end

local function less(a, b)
  return a < b
end

-- A stable merge sort. Lua's own picks its pivots by the clock.
local function sort(list, before)
  before = before or less
  local count, width = #list, 1
  while width < count do
    local copy = {}
    for index = 1, count do
      copy[index] = list[index]
    end
    for start = 1, count, 2 * width do
      local middle, stop = math.min(start + width, count + 1), math.min(start + 2 * width, count + 1)
      local left, right = start, middle
      for index = start, stop - 1 do
        if left == middle or (right < stop and before(copy[right], copy[left])) then
          list[index], right = copy[right], right + 1
        else
          list[index], left = copy[left], left + 1
        end
      end
    end
    width = 2 * width
  end
end

local KEY_ORDER = { boolean = 1, number = 2, string = 3, table = 4 }

local function key_before(a, b)
  if type(a) ~= type(b) then
    return KEY_ORDER[type(a)] < KEY_ORDER[type(b)]
  elseif type(a) == "table" then
    return rawget(a, HANDLE) < rawget(b, HANDLE)
  elseif type(a) == "boolean" then
    return b and not a
  end
  return a < b
end

local function sorted_pairs(map)
  if type(map) ~= "table" then
    error("`pairs` needs a table, not " .. type(map), 0)
  end
  local keys = {}
  for key in next, contents[map] or map do
    if type(key) == "function" or (type(key) == "table" and not rawget(key, HANDLE)) then
      error("`pairs` goes by the order of the keys, so they must be numbers, words, cards or zones", 0)
    elseif key ~= HANDLE then
      keys[#keys + 1] = key
    end
  end
  sort(keys, key_before)
  local index = 0
  return function()
    index = index + 1
    if keys[index] ~= nil then
      return keys[index], map[keys[index]]
    end
  end
end

-- A table in which an unknown name is an error.
local function strict(prefix, entries)
  return setmetatable(entries, {
    __index = function(_, name)
      error("`" .. prefix .. text_of(name) .. "` is not defined. A rules file has only a part of Lua's library, "
        .. "and a local function must stand above its first use", 0)
    end,
  })
end

local function part_of(name, kept, own)
  for key in string.gmatch(kept, "%S+") do
    own[key] = _G[name][key]
  end
  for _, value in next, own do
    settled[value] = true
  end
  return seal(strict(name .. ".", own))
end

-- Patterns, `rep` and `move` are left out: one call of them can run for hours, and no count would see it.
local globals = {
  assert = assert,
  error = error,
  ipairs = ipairs,
  pairs = sorted_pairs,
  select = select,
  tonumber = tonumber,
  tostring = text_of,
  type = type,
  print = function(...)
    host.print(table.concat(texts_of(...), " "))
  end,
  math = part_of("math", "abs ceil floor fmod huge max maxinteger min mininteger modf pi sqrt tointeger type",
    { exp = host.exp, log = host.log }),
  string = part_of("string", "byte char len lower reverse sub upper", { format = format }),
  table = part_of("table", "concat insert pack remove unpack", { sort = sort }),
}
getmetatable("").__index = globals.string
for name, value in next, host.globals do
  globals[name] = value
end

host.globals = strict("", globals)
host.seal, host.freeze, host.settled, host.contents = seal, freeze, settled, contents
