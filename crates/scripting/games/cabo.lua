game {
  format = 1,
  players = { 2, 5 },
  wins = "fewest",
  summary = "Memory: swap four face-down cards for low ones, spy on the others, and call Cabo.",
  rules = [[
You have seen slots 0 and 1. Take the top discard, draw, or call Cabo, after which each other has one more turn.
A new card replaces one card, or several equal ones, as in keep:0+2. If those differ, all see them and they stay.
A drawn card may be discarded. Then a 7 or 8 may peek at an own card, a 9 or 10 may spy on another seat's,
and an 11 or 12 may swap two. The lowest sum scores 0, the others their sums, and a caller who is not lowest 5 more.
12, 12, 13 and 13 gives 50 to all others. A total of exactly 100 falls to 50.
]],
  first_seat = "starter",
  decisions = { "take-draw-or-call", "keep-or-discard", "power" },
  idle = words "draw discard peek spy pass",
}

ends { total = 101, rounds = option("rounds", 100, { 1, 1000 }, "The most rounds.") }
local turn_limit = option("turn-limit", 100, { 1, 1000 }, "Turns per seat, after which a round ends.")

local POWERS = { [7] = "peek", [8] = "peek", [9] = "spy", [10] = "spy", [11] = "swap", [12] = "swap" }
for points = 0, 13 do
  local power = POWERS[points]
  card(points, { points = points, power = power, copies = points % 13 == 0 and 2 or 4, colour = power and "magenta" })
end
local TWELVE, THIRTEEN = card_named "12", card_named "13"
local SLOT = range(0, 3)

-- Each choice of slots, such as "0+2", and its slots.
local GROUP = words "0 1 2 3 0+1 0+2 0+3 1+2 1+3 2+3 0+1+2 0+1+3 0+2+3 1+2+3 0+1+2+3"
local SLOTS_OF = {}
for _, group in ipairs(GROUP) do
  SLOTS_OF[group] = {}
  for at = 1, #group, 2 do
    table.insert(SLOTS_OF[group], tonumber(group:sub(at, at)))
  end
end

local displays = zone("displays", { kind = "slots", size = 4, each_seat = true })
local held = zone("held", { kind = "pile", each_seat = true, seen_by = "owner", label = "hand" })
local discards = zone("discards", { kind = "pile", seen_by = "all" })
local now = counters { caller = "seat" }

local function offer_groups(verb, display)
  if display:count() == 4 then
    return offer(verb)
  end
  for _, group in ipairs(GROUP) do
    if not best(SLOTS_OF[group], function(slot) return display[slot]:is_empty() and 0 end) then
      offer(verb, group)
    end
  end
end

local function start_turn(seat)
  ask(seat, "take-draw-or-call")
  offer_groups("take", displays[seat])
  offer "draw"
  if not now.caller then
    offer "cabo"
  end
end

function deal(starter)
  for seat in seats() do
    move(4, stock, displays[seat])
    look(seat, displays[seat], 2)
  end
  move(1, stock, discards)
  start_turn(starter)
end

local function finish_round(caller)
  local sums, lowest, kamikaze = {}, math.huge, nil
  for seat in seats() do
    local display = displays[seat]
    turn_up(display)
    sums[seat] = display:sum "points"
    lowest = math.min(lowest, sums[seat])
    kamikaze = display:count(TWELVE) == 2 and display:count(THIRTEEN) == 2 and seat or kamikaze
  end
  for seat in seats() do
    if kamikaze then
      score(seat, seat == kamikaze and 0 or 50)
    elseif sums[seat] > lowest or (seat ~= caller and sums[caller] == lowest) then
      score(seat, sums[seat] + (seat == caller and 5 or 0))
    end
    score(seat, total_of(seat) + points_of(seat) == 100 and -50 or 0)
  end
  finish()
end

local function complete_turn(seat)
  end_turn()
  local caller = now.caller
  if caller == left(seat) then
    return finish_round(caller)
  elseif not caller and limit_reached(turn_limit * players) then
    return finish_round(nil)
  end
  start_turn(left(seat))
end

local function replace(seat, group)
  local display, slots, fits = displays[seat], SLOTS_OF[group], true
  for index = 1, #slots > 1 and #slots or 0 do
    show(display[slots[index]])
    fits = fits and display[slots[index]]:card() == display[slots[1]]:card()
  end
  for index = 1, fits and #slots or 0 do
    move(1, display[slots[index]], discards)
  end
  move(1, held[seat], fits and display[slots[1]] or discards)
  complete_turn(seat)
end

action("take", GROUP, function(seat, group)
  move(1, discards, held[seat])
  replace(seat, group)
end)

action("draw", function(seat)
  if stock:is_empty() then
    move(1, discards, held[seat])
    move(ALL, discards, stock)
    move(1, held[seat], discards)
    shuffle(stock)
  end
  move(1, stock, held[seat])
  ask(seat, "keep-or-discard")
  offer_groups("keep", displays[seat])
  offer "discard"
end)

action("cabo", function(seat)
  now.caller = seat
  complete_turn(seat)
end)

action("keep", GROUP, replace)

action("discard", function(seat)
  move(1, held[seat], discards)
  local power = discards:card().power
  if not power then
    return complete_turn(seat)
  end
  ask(seat, "power")
  for owner in seats() do
    for slot = 0, 3 do
      local is_there = not displays[owner][slot]:is_empty()
      if is_there and owner == seat and power == "peek" then
        offer("peek", slot)
      elseif is_there and owner ~= seat and power == "spy" then
        offer("spy", owner, slot)
      end
      for own = 0, is_there and owner ~= seat and power == "swap" and 3 or -1 do
        if not displays[seat][own]:is_empty() then
          offer("swap", own, owner, slot)
        end
      end
    end
  end
  offer "pass"
end)

local function spy(seat, owner, slot)
  look(seat, displays[owner][slot])
  complete_turn(seat)
end

action("peek", SLOT, function(seat, slot) spy(seat, seat, slot) end)
action("spy", SEAT, SLOT, spy)
action("swap", SLOT, SEAT, SLOT, function(seat, slot, other, other_slot)
  swap(displays[seat][slot], displays[other][other_slot])
  complete_turn(seat)
end)
action("pass", complete_turn)

-- What a slot counts for a bot. An unknown card is 6.5 on average.
local function worth(seat, slot)
  local card = displays[seat][slot]:card()
  return card and card.points or displays[seat][slot]:count() * 6.5
end

bot("heuristic", {
  about = "Makes the move that lowers its sum most, as far as it knows the cards.",
  parameters = { parameter("call", 9, { 0, 52 }, "It calls at this sum or less, and later at a little more.") },
}, function(seat, legal, call)
  local display, card = displays[seat], held[seat]:card() or discards:card()
  local sum = worth(seat, 0) + worth(seat, 1) + worth(seat, 2) + worth(seat, 3)
  return best(legal, function(action)
    local verb = action.verb
    if verb == "take" or verb == "keep" then
      local slots = SLOTS_OF[action[1]]
      local first = display[slots[1]]:card()
      for index = 2, #slots do
        if not first or display[slots[index]]:card() ~= first then
          return nil
        end
      end
      return #slots * worth(seat, slots[1]) - card.points + (first and 0 or 1)
    elseif verb == "peek" or verb == "spy" then
      return (verb == "peek" and display[action[1]] or displays[action[1]][action[2]]):card() and -1 or 1
    elseif verb == "swap" then
      return worth(seat, action[1]) - worth(action[2], action[3]) - 1
    elseif verb == "cabo" then
      return sum <= call + turns_played() // (4 * players) and 100 or nil
    end
    return verb == "draw" and 3 or verb == "discard" and card.power and 1 or 0
  end)
end)
