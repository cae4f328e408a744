-- Tells the host of the tail calls of a move. All that follows one depends only on the function, its
-- arguments and the host's answers, so the host remembers it once for all moves that get there.

local host = ...
local objects, settled = host.objects, host.settled

-- The entry of machine.rs.
local WATCHED = 4
local MAX_CALLS, MAX_KEY = 10000, 200

local numbers, count = {}, 0
local watched

-- A table or a function that was made during the move may hold anything, so it has no key.
local function key_of(value)
  if type(value) == "table" or type(value) == "function" then
    return settled[value] and string.format("%p", value)
  end
  return string.format("%q", value)
end

local function note_call(event)
  if event ~= "tail call" or debug.getinfo(3, "f").func ~= watched then
    return
  end
  local called = debug.getinfo(2, "fu")
  local key = not called.isvararg and key_of(called.func)
  for index = 1, called.nparams do
    local part = key_of((select(2, debug.getlocal(2, index))))
    key = key and part and #key + #part < MAX_KEY and key .. " " .. part
  end
  if key and not numbers[key] and count < MAX_CALLS then
    numbers[key], count = count, count + 1
  end
  if key and numbers[key] then
    host.tail_call(numbers[key])
  end
end

function watched(entry, ...)
  debug.sethook(note_call, "c")
  objects[entry](...)
  debug.sethook()
end

objects[WATCHED] = watched
settled[watched] = true
