-- Helpers that need nothing of the host.

local host = ...
local globals = host.globals

function globals.words(text)
  local words = {}
  for word in string.gmatch(text, "%S+") do
    words[#words + 1] = word
  end
  return words
end

function globals.range(from, to)
  local numbers = {}
  for number = from, to do
    numbers[#numbers + 1] = number
  end
  return numbers
end

function globals.best(list, worth)
  local best, most
  for index = 1, #list do
    local value = worth(list[index])
    if value and (most == nil or value > most) then
      best, most = list[index], value
    end
  end
  return best, most
end

local function next_seat(first, seat)
  if seat == nil then
    return first
  end
  seat = (seat + 1) % host.players
  return seat ~= first and seat or nil
end

function globals.seats(first)
  if first ~= nil and (math.type(first) ~= "integer" or first < 0 or first >= host.players) then
    error("`seats` starts at a seat from 0 to " .. host.players - 1, 0)
  end
  return next_seat, first or 0
end

host.settled[next_seat] = true
