game { format = 1, players = { 3, 5 }, wins = "fewest" }
ends { rounds = 1 }

for points = 3, 35 do
  card(points, { points = points })
end

local offered = zone("offered", { kind = "pile", seen_by = "all" })
local taken = zone("taken", { kind = "hand", each_seat = true, seen_by = "all" })
local own = counters({ chips = "number" }, { each_seat = true })
local pot = counters { bonus = "number" }

local chips = option("chips", 11, { 1, 30 }, "The chips with which each seat starts.")

local function start_turn(seat)
  ask(seat)
  offer "take"
  if own[seat].chips > 0 then
    offer "refuse"
  end
end

function deal(first)
  for seat in seats() do
    own[seat].chips = chips
  end
  move(1, stock, offered)
  start_turn(first)
end

local function finish_round()
  for seat in seats() do
    local before = 0
    for _, card in ipairs(taken[seat]:cards()) do
      if card.points > before + 1 then
        score(seat, card.points)
      end
      before = card.points
    end
    score(seat, -own[seat].chips)
  end
  finish()
end

action("take", function(seat)
  move(1, offered, taken[seat])
  own[seat].chips = own[seat].chips + pot.bonus
  pot.bonus = 0
  if stock:count() == 9 then
    return finish_round()
  end
  move(1, stock, offered)
  start_turn(seat)
end)

action("refuse", function(seat)
  own[seat].chips = own[seat].chips - 1
  pot.bonus = pot.bonus + 1
  start_turn(left(seat))
end)

bot("heuristic", {
  parameters = { parameter("limit", 10, { 0, 35 }, "It takes a card that costs at most so much.") },
}, function(seat, _, limit)
  local cost = offered:card().points - pot.bonus
  return (cost <= limit or own[seat].chips == 0) and "take" or "refuse"
end)

metric("cards-taken", function(seat) return taken[seat]:count() end)
