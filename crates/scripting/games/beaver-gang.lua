game {
  format = 1,
  players = { 2, 6 },
  wins = "fewest",
  summary = "Memory: swap face-down cards for low ones, and knock in time.",
  rules = [[
You have seen the outer two cards of your display. Take the top discard into a slot, or draw a card.
Keep a drawn number or discard it. Use a drawn special or discard it: `exchange` swaps a card with
another seat's, `peek` looks at an own card, and `draw-twice` gives up to two more draws.
After a knock, each other seat has one more turn. Specials are then replaced, and each scores its sum.
]],
  first_seat = "starter",
  decisions = { "take-or-draw", "drawn", "knock-or-pass" },
  idle = words "draw discard peek pass",
}

ends { rounds = option("rounds", players, { 1, 100 }, "The number of rounds.") }
local size = option("cards", 4, { 2, 6 }, "The size of a display.")
local penalty = option("penalty", 0, { 0, 100 }, "Points added for a knocker who does not have the lowest sum.")
local specials = option("specials", { 9, 7, 5 }, { 0, 9 }, "How many exchange, peek and draw-twice cards.")
local second_card = option("second-card", "must-use", { "must-use", "may-discard" }, "The second card of a draw-twice.")
local first_discard = option("first-discard", "any", { "any", "number" }, "What may start the discard pile.")
local knocking = option("knock", "any-turn", { "any-turn", "after-lap" }, "When knocking is first offered.")
local turn_limit = option("turn-limit", 100, { 1, 1000 }, "Turns per seat, after which the last lap starts.")

for number = 0, 9 do
  card(number, { number = number, copies = number == 9 and 9 or 4 })
end
for index, name in ipairs(words "exchange peek draw-twice") do
  card(name, { copies = specials[index], colour = "magenta" })
end
local NUMBERS = cards_where(function(card) return card.number end)
local SLOT = range(0, size - 1)

local displays = zone("displays", { kind = "slots", size = size, each_seat = true })
local held = zone("held", { kind = "pile", each_seat = true, seen_by = "owner", label = "hand" })
local discards = zone("discards", { kind = "pile", seen_by = "all" })
local aside = zone("aside", { kind = "pile", seen_by = "all", label = "side pile" })
local now = counters { knocker = "seat", draw_twice = { "first", "second" } }
-- A bit for each slot whose card came there by an exchange. `heuristic` does not follow those.
local marks = counters({ exchanged = "number" }, { each_seat = true, shown = false })

local function mark(seat, slot, is_exchanged)
  marks[seat].exchanged = marks[seat].exchanged & ~(1 << slot) | (is_exchanged and 1 << slot or 0)
end

local function draw(to)
  if stock:is_empty() then
    move(1, discards, aside)
    move(ALL, discards, stock)
    move(1, aside, discards)
    shuffle(stock)
  end
  move(1, stock, to)
end

local function start_turn(seat)
  ask(seat, "take-or-draw")
  if discards:card().number then
    offer "take"
  end
  offer "draw"
end

function deal(starter)
  for seat in seats() do
    move(size, stock, displays[seat])
    look(seat, displays[seat][0])
    look(seat, displays[seat][size - 1])
  end
  move(first_discard == "number" and NUMBERS or 1, stock, discards)
  start_turn(starter)
end

local function finish_round(knocker)
  local lowest = math.huge
  for seat in seats(knocker) do
    turn_up(displays[seat])
  end
  for seat in seats(knocker) do
    for slot = 0, size - 1 do
      while not displays[seat][slot]:card().number do
        move(1, displays[seat][slot], aside)
        draw(displays[seat][slot])
        turn_up(displays[seat][slot])
      end
    end
    score(seat, displays[seat], "number")
    lowest = math.min(lowest, points_of(seat))
  end
  score(knocker, points_of(knocker) > lowest and penalty or 0)
  finish()
end

local function complete_turn(seat)
  end_turn()
  local knocker = now.knocker
  now.draw_twice = nil
  if knocker == left(seat) then
    return finish_round(knocker)
  elseif not knocker and limit_reached(turn_limit * players) then
    now.knocker = seat
  elseif not knocker and (knocking == "any-turn" or turns_played() >= players) then
    ask(seat, "knock-or-pass")
    offer "knock"
    return offer "pass"
  end
  start_turn(left(seat))
end

local function draw_to_hand(seat)
  draw(held[seat])
  ask(seat, "drawn")
  local card = held[seat]:card()
  if card.name == "exchange" then
    for other in seats() do
      if other ~= seat then
        offer("exchange", ALL, other, ALL)
      end
    end
  else
    offer(card.number and "keep" or card.name == "peek" and "peek" or "draw")
  end
  if now.draw_twice ~= "second" or second_card == "may-discard" then
    offer "discard"
  end
end

action("take", SLOT, function(seat, slot)
  swap(discards, displays[seat][slot])
  mark(seat, slot, false)
  complete_turn(seat)
end)

action("draw", function(seat)
  if not held[seat]:is_empty() then
    move(1, held[seat], discards)
    now.draw_twice = "first"
  end
  draw_to_hand(seat)
end)

action("keep", SLOT, function(seat, slot)
  announce(held[seat], NUMBERS)
  move(1, displays[seat][slot], discards)
  move(1, held[seat], displays[seat][slot])
  mark(seat, slot, false)
  complete_turn(seat)
end)

action("peek", SLOT, function(seat, slot)
  move(1, held[seat], discards)
  look(seat, displays[seat][slot])
  mark(seat, slot, false)
  complete_turn(seat)
end)

action("exchange", SLOT, SEAT, SLOT, function(seat, slot, other, other_slot)
  move(1, held[seat], discards)
  swap(displays[seat][slot], displays[other][other_slot])
  mark(seat, slot, true)
  mark(other, other_slot, true)
  complete_turn(seat)
end)

action("discard", function(seat)
  move(1, held[seat], discards)
  if now.draw_twice ~= "first" then
    return complete_turn(seat)
  end
  now.draw_twice = "second"
  draw_to_hand(seat)
end)

action("knock", function(seat)
  now.knocker = seat
  start_turn(left(seat))
end)

action("pass", function(seat) start_turn(left(seat)) end)

bot("heuristic", {
  about = "Remembers only its own display, and counts an unknown card as 5.",
  parameters = { parameter("knock", size * 5 // 2, { 0, 54 }, "It knocks at this sum or less.") },
}, function(seat, legal, knock)
  local exchanged, sum, worst, worth, unknown = marks[seat].exchanged, 0, 0, -1, nil
  for slot = 0, size - 1 do
    local card = exchanged >> slot & 1 == 0 and displays[seat][slot]:card()
    local number = card and card.number or 5
    sum, unknown = sum + number, unknown or not card and slot
    if number > worth then
      worst, worth = slot, number
    end
  end
  local card, is_forced = held[seat]:card(), legal[#legal].verb ~= "discard"
  if legal[1].verb == "knock" then
    return sum <= knock and "knock" or "pass"
  elseif not card and (discards:card().number or 5) < math.min(worth, 5) then
    return "take", worst
  elseif not card or card.name == "draw-twice" then
    return "draw"
  elseif card.name == "peek" and (unknown or is_forced) then
    return "peek", unknown or 0
  elseif card.name == "exchange" and (worth > 5 or is_forced) then
    return "exchange", worst, left(seat), 0
  elseif card.number and (card.number < worth or is_forced) then
    return "keep", worst
  end
  return "discard"
end)
