game {
  format = 1,
  players = 2,
  wins = "most",
  summary = "Bid for thirteen prizes at the same time, with one card of each value.",
  rules = [[
Each seat holds the cards 1 to 13. The prizes P1 to P13 are turned up one by one, in random order.
Both bid a card in secret. The higher bid takes the prize and scores its value. In a tie nobody does.
]],
  first_seat = "starter",
  decisions = { "bid" },
}

ends { rounds = option("rounds", 1, { 1, 1000 }, "The number of rounds.") }
local size = option("cards", 13, { 2, 30 }, "The number of prizes.")

local BIDS = {}
for value = 1, size do
  BIDS[value] = card(value, { value = value, copies = players })
end
for value = 1, size do
  card("P" .. value, { value = value, colour = "yellow" })
end

local hands = zone("hands", { kind = "hand", each_seat = true })
local bids = zone("bids", { kind = "pile", each_seat = true, seen_by = "owner" })
local spent = zone("spent", { kind = "pile", each_seat = true, seen_by = "all", label = "spent cards" })
local prize = zone("prize", { kind = "pile", seen_by = "all" })

local function ask_to_bid(seat)
  ask(seat)
  offer_cards("bid", hands[seat])
end

local function next_prize()
  if stock:is_empty() then
    return finish()
  end
  move(1, stock, prize)
  ask_to_bid(first_seat())
end

function deal()
  for seat in seats() do
    for _, bid in ipairs(BIDS) do
      move(bid, stock, hands[seat])
    end
  end
  next_prize()
end

-- The seats bid in turn. Since a bid is secret until both are made, that is as good as at the same time.
secret_action("bid", CARD, function(seat, card)
  move(card, hands[seat], bids[seat])
  if seat == first_seat() then
    return ask_to_bid(left(seat))
  end
  for bidder in seats() do
    move(1, bids[bidder], spent[bidder])
  end
  local margin = spent[0]:card().value - spent[1]:card().value
  if margin ~= 0 then
    score(margin > 0 and 0 or 1, prize:card().value)
  end
  next_prize()
end)

bot("heuristic", {
  about = "Bids the card that is nearest to the prize's value.",
  parameters = { parameter("above", 0, { 0, 29 }, "It aims so much higher, and from the top starts again at 1.") },
}, function(_, legal, above)
  local aim = (prize:card().value + above - 1) % size + 1
  return best(legal, function(action) return -math.abs(action.card.value - aim) end)
end)
