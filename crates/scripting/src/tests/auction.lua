-- Sealed bids in private counters, from a private purse that lasts for the game.
game { format = 1, players = { 2, 3 }, wins = "most" }
ends { rounds = option("rounds", 3, { 1, 9 }) }

for value = 1, 5 do
  card(value, { value = value })
end
local lot = zone("lot", { kind = "pile", seen_by = "all" })
local sealed = counters({ bid = "number" }, { each_seat = true, private = true })
local purse = counters({ spent = "number" }, { each_seat = true, private = true, lasts = "game" })
local record = counters({ lots = "number" }, { each_seat = true, lasts = "game" })

local function ask_to_bid(seat)
  ask(seat)
  for amount = 0, math.min(2, 3 - purse[seat].spent) do
    offer("bid", amount)
  end
end

function deal(first)
  move(1, stock, lot)
  ask_to_bid(first)
end

secret_action("bid", range(0, 2), function(seat, amount)
  sealed[seat].bid = amount
  ask(seat)
  purse[seat].spent = purse[seat].spent + sealed[seat].bid
  offer "seal"
end)

action("seal", function(seat)
  if left(seat) ~= first_seat() then
    return ask_to_bid(left(seat))
  end
  local winner = reveal(sealed[first_seat()], "bid") > 0 and first_seat() or seat
  score(winner, lot, "value")
  record[winner].lots = record[winner].lots + 1
  finish()
end)

bot("heuristic", { uses_chance = true }, function(_, legal) return legal[random(#legal)] end)
