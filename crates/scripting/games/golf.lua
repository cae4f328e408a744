game {
  format = 1,
  players = { 2, 6 },
  wins = "fewest",
  summary = "Six-card Golf: turn your grid up with low cards, and pair its columns.",
  rules = [[
Take the top discard into a slot, or draw a card and then keep or discard it. A new card lies face up.
A seat whose six cards are face up closes the round. A column of two equal cards scores 0.
Otherwise A is 1, 2 is -2, 3 to 10 are their number, J and Q are 10, and K is 0.
]],
  first_seat = "starter",
  decisions = { "opening", "take-or-draw", "keep-or-discard", "flip" },
  idle = { "draw", "discard" },
}

ends { rounds = option("rounds", 9, { 1, 100 }, "The number of rounds.") }
local open = option("open", 2, { 0, 5 }, "The cards that each seat turns up before the first turn.")
local discarding = option("discard", "free", { "free", "flip" }, "Whether a discard is followed by a flip.")
local ending = option("ending", "at-once", { "at-once", "last-lap" }, "What follows once a grid is all face up.")
local turn_limit = option("turn-limit", 100, { 1, 1000 }, "Turns per seat, after which a round ends.")

local POINTS = { 1, -2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 0 }
for rank, name in ipairs(words "A 2 3 4 5 6 7 8 9 10 J Q K") do
  card(name, { points = POINTS[rank], copies = players > 4 and 8 or 4, colour = POINTS[rank] < 2 and "green" or nil })
end
local SLOT = range(0, 5)

local grids = zone("grids", { kind = "slots", size = 6, rows = { { 0, 1, 2 }, { 3, 4, 5 } }, each_seat = true })
local held = zone("held", { kind = "pile", each_seat = true, seen_by = "owner", label = "hand" })
local discards = zone("discards", { kind = "pile", seen_by = "all" })
local now = counters { closer = "seat" }

-- What a column scores. To a bot a face-down card is nil, and counts 5.
local function column(upper, lower)
  if upper and upper == lower then
    return 0
  end
  return (upper and upper.points or 5) + (lower and lower.points or 5)
end

local function ask_to_flip(seat, kind)
  ask(seat, kind)
  offer_face_down("flip", grids[seat])
end

local function start_turn(seat)
  ask(seat, "take-or-draw")
  offer "take"
  offer "draw"
end

local function go_on_opening()
  for seat in seats(first_seat()) do
    if grids[seat]:face_down() > 6 - open then
      return ask_to_flip(seat, "opening")
    end
  end
  start_turn(first_seat())
end

function deal()
  for seat in seats() do
    move(6, stock, grids[seat])
  end
  move(1, stock, discards)
  go_on_opening()
end

local function finish_round()
  for seat in seats() do
    local grid = grids[seat]
    turn_up(grid)
    for slot = 0, 2 do
      score(seat, column(grid[slot]:card(), grid[slot + 3]:card()))
    end
  end
  finish()
end

local function complete_turn(seat)
  end_turn()
  if not now.closer and grids[seat]:is_face_up() then
    now.closer = seat
  end
  if now.closer and (ending == "at-once" or now.closer == left(seat)) then
    return finish_round()
  elseif limit_reached(turn_limit * players) then
    return finish_round()
  end
  start_turn(left(seat))
end

action("take", SLOT, function(seat, slot)
  swap(discards, grids[seat][slot])
  turn_up(grids[seat][slot])
  complete_turn(seat)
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
  offer "keep"
  offer "discard"
end)

action("keep", SLOT, function(seat, slot)
  move(1, grids[seat][slot], discards)
  move(1, held[seat], grids[seat][slot])
  turn_up(grids[seat][slot])
  complete_turn(seat)
end)

action("discard", function(seat)
  move(1, held[seat], discards)
  if discarding == "flip" then
    return ask_to_flip(seat, "flip")
  end
  complete_turn(seat)
end)

action("flip", SLOT, function(seat, slot)
  local is_opening = decision() == "opening"
  turn_up(grids[seat][slot])
  if is_opening then
    return go_on_opening()
  end
  complete_turn(seat)
end)

bot("heuristic", {
  about = "Looks only at its own grid, and counts a face-down card as 5.",
  parameters = { parameter("take", 3, { 0, 30 }, "It takes the top discard if that gains at least so much.") },
}, function(seat, legal, take)
  if legal[1].verb == "flip" then
    return legal[1]
  end
  local grid, drawn = grids[seat], held[seat]:card()
  local card = drawn or discards:card()
  local slot, gain = best(SLOT, function(slot)
    local partner = grid[(slot + 3) % 6]:card()
    return column(grid[slot]:card(), partner) - column(card, partner)
  end)
  if gain >= (drawn and 1 or take) then
    return drawn and "keep" or "take", slot
  end
  return drawn and "discard" or "draw"
end)

metric("closes", { share = true }, function(seat) return now.closer == seat end)
