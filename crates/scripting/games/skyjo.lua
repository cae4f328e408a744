game {
  format = 1,
  players = { 2, 8 },
  wins = "fewest",
  summary = "Swap and turn up twelve cards for a low sum, and clear columns of three equal ones.",
  rules = [[
Take the top discard into a slot; or draw, and keep the card, or discard it and turn a card up.
Three equal face-up cards in a column go. When a seat has no face-down card, each other has one more turn.
Each seat scores its sum. A closer who is not alone the lowest doubles a positive sum.
]],
  first_seat = "starter",
  decisions = { "opening", "take-or-draw", "keep-or-discard", "flip" },
}

ends {
  total = option("target", 100, { 1, 1000 }, "The total that ends the game."),
  rounds = option("rounds", 100, { 1, 1000 }, "The most rounds."),
}
local doubling = option("doubling", "on", { "on", "off" }, "Whether a closer who is not alone the lowest doubles.")
local turn_limit = option("turn-limit", 100, { 1, 1000 }, "Turns per seat, after which a round ends.")

for points = -2, 12 do
  local colour = points <= 0 and "blue" or points <= 4 and "green" or points <= 8 and "yellow" or "red"
  card(points, { points = points, copies = points == -2 and 5 or points == 0 and 15 or 10, colour = colour })
end
local SLOT = range(0, 11)
local ROWS = { { 0, 3, 6, 9 }, { 1, 4, 7, 10 }, { 2, 5, 8, 11 } }

local grids = zone("grids", { kind = "slots", size = 12, rows = ROWS, each_seat = true })
local held = zone("held", { kind = "pile", each_seat = true, seen_by = "owner", label = "hand" })
local discards = zone("discards", { kind = "pile", seen_by = "all" })
local now = counters { closer = "seat" }

local function ask_to_flip(seat, kind)
  ask(seat, kind)
  offer_face_down("flip", grids[seat])
end

local function start_turn(seat)
  ask(seat, "take-or-draw")
  offer_slots("take", grids[seat])
  offer "draw"
end

local function highest_opening()
  local starter, highest = nil, -math.huge
  for seat in seats(first_seat()) do
    local sum = 0
    for slot = 0, 11 do
      sum = sum + (grids[seat][slot]:is_face_up() and grids[seat][slot]:card().points or 0)
    end
    if sum > highest then
      starter, highest = seat, sum
    end
  end
  return starter
end

local function go_on_opening()
  for seat in seats(first_seat()) do
    if grids[seat]:face_down() > 10 then
      return ask_to_flip(seat, "opening")
    end
  end
  start_turn(round_number() == 1 and highest_opening() or first_seat())
end

function deal()
  for seat in seats() do
    move(12, stock, grids[seat])
  end
  move(1, stock, discards)
  go_on_opening()
end

local function clear_if_equal(grid, top)
  if are_equal(grid[top], grid[top + 1], grid[top + 2]) then
    for slot = top, top + 2 do
      move(1, grid[slot], discards)
    end
  end
end

local function finish_round(closer)
  local lowest_other = math.huge
  for seat in seats() do
    turn_up(grids[seat])
    for top = 0, 9, 3 do
      clear_if_equal(grids[seat], top)
    end
    score(seat, grids[seat], "points")
    lowest_other = seat == closer and lowest_other or math.min(lowest_other, points_of(seat))
  end
  if closer and doubling == "on" and points_of(closer) >= lowest_other then
    score(closer, math.max(points_of(closer), 0))
  end
  finish(closer)
end

-- Turns up the slot that the turn has changed.
local function complete_turn(seat, slot)
  turn_up(grids[seat][slot])
  clear_if_equal(grids[seat], slot - slot % 3)
  end_turn()
  local closer = now.closer
  if closer == left(seat) then
    return finish_round(closer)
  elseif not closer and grids[seat]:is_face_up() then
    now.closer = seat
  elseif not closer and limit_reached(turn_limit * players) then
    return finish_round(nil)
  end
  start_turn(left(seat))
end

action("take", SLOT, function(seat, slot)
  swap(discards, grids[seat][slot])
  complete_turn(seat, slot)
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
  offer_slots("keep", grids[seat])
  offer "discard"
end)

action("keep", SLOT, function(seat, slot)
  move(1, grids[seat][slot], discards)
  move(1, held[seat], grids[seat][slot])
  complete_turn(seat, slot)
end)

action("discard", function(seat)
  move(1, held[seat], discards)
  ask_to_flip(seat, "flip")
end)

action("flip", SLOT, function(seat, slot)
  if decision() == "flip" then
    return complete_turn(seat, slot)
  end
  turn_up(grids[seat][slot])
  go_on_opening()
end)

-- What a column is worth to a bot, which counts a face-down card as 5 and a pair as a chance to clear it.
local function column(a, b, c)
  if a and a == b and a == c then
    return 0
  end
  local sum = (a and a.points or 5) + (b and b.points or 5) + (c and c.points or 5)
  local pair = (a == b or a == c) and a or b == c and b
  return pair and pair.points > 0 and sum - pair.points // 2 or sum
end

bot("heuristic", {
  about = "Puts a card where it lowers its own grid most.",
  parameters = {
    parameter("take", 3, { 1, 30 }, "It takes the top discard if that gains at least so much."),
    parameter("keep", 1, { 1, 30 }, "It keeps a drawn card if that gains at least so much."),
  },
}, function(seat, legal, take, keep)
  if legal[1].verb == "flip" then
    return legal[1]
  end
  local grid, drawn = {}, held[seat]:card()
  for slot = 0, 11 do
    grid[slot] = grids[seat][slot]:card()
  end
  local card = drawn or discards:card()
  local action, gain = best(legal, function(action)
    local slot = action[1]
    if slot then
      local top = slot - slot % 3
      local b, c = grid[top + (slot + 1) % 3], grid[top + (slot + 2) % 3]
      return column(grid[slot], b, c) - column(card, b, c)
    end
  end)
  return gain >= (drawn and keep or take) and action or legal[#legal]
end)

metric("closes", { share = true }, function(seat) return now.closer == seat end)
metric("cleared-columns", function(seat) return (12 - grids[seat]:count()) // 3 end)
