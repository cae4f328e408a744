-- Hands with copies, from which cards are stolen, given in secret, looked at and put under the stock.
game { format = 1, players = { 2, 8 }, wins = "most" }
ends { rounds = option("rounds", 3, { 1, 9 }) }

for value = 1, 15 do
  card(value, { value = value, copies = players == 8 and 17 or 2 })
end
local LOW = cards_where(function(card) return card.value <= 5 end)
local hands = zone("hands", { kind = "hand", each_seat = true })
local open = zone("open", { kind = "pile", seen_by = "all" })

local function start_turn(seat)
  ask(seat)
  offer_cards("play", hands[seat])
  offer_cards("give", hands[seat])
  offer_cards("bury", hands[seat])
  offer "draw"
  offer "spy"
  offer "question"
  if not hands[left(seat)]:is_empty() then
    offer "steal"
  end
end

local function complete_turn(seat)
  end_turn()
  if limit_reached(6 * players) then
    return finish()
  end
  start_turn(left(seat))
end

function deal(first)
  for seat in seats() do
    move(3, stock, hands[seat])
  end
  start_turn(first)
end

action("play", CARD, function(seat, card)
  move(card, hands[seat], open)
  score(seat, card.value)
  return complete_turn(seat)
end)
secret_action("give", CARD, function(seat, card)
  move(card, hands[seat], hands[left(seat)])
  return complete_turn(seat)
end)
secret_action("bury", CARD, function(seat, card)
  move_under(card, hands[seat], stock)
  return complete_turn(seat)
end)
action("draw", function(seat)
  move(1, stock, hands[seat])
  return complete_turn(seat)
end)
action("spy", function(seat)
  look(seat, hands[left(seat)])
  look(seat, stock, 2)
  return complete_turn(seat)
end)
action("question", function(seat)
  announce(hands[left(seat)], LOW)
  return complete_turn(seat)
end)
action("steal", function(seat)
  move(1, hands[left(seat)], hands[seat])
  return complete_turn(seat)
end)

bot("heuristic", function(_, legal) return legal[1] end)
