game {
  format = 1,
  players = 4,
  wins = "most",
  summary = "Trick-taking with partners: name trumps, and take three of five tricks.",
  rules = [[
Partners sit across. In turn, each may make the turned card's suit trumps; the dealer then takes it and discards.
If all pass, each may name another suit, and the dealer must. The maker may play alone.
The Jack of trumps is highest, and then the other Jack of its colour, which counts as a trump. Follow suit if you can.
The makers score 1 for three tricks, 2 for all five, and 4 for all five alone. Otherwise the defenders score 2.
]],
  decisions = words "bid discard alone lead follow",
}

ends {
  total = option("target", 10, { 1, 100 }, "The total that ends the game."),
  rounds = option("rounds", 200, { 1, 1000 }, "The most rounds."),
}

local SUITS = words "C D H S"
local SAME_COLOUR = { C = "S", S = "C", D = "H", H = "D" }

-- A card has its suit and its power under each trump suit, as in `suit_H` and `power_H`.
for rank, name in ipairs(words "9 10 J Q K A") do
  for _, suit in ipairs(SUITS) do
    local attributes = { suit = suit, colour = (suit == "D" or suit == "H") and "red" or nil }
    for _, trump in ipairs(SUITS) do
      local bower = name == "J" and (suit == trump and 8 or suit == SAME_COLOUR[trump] and 7)
      attributes["suit_" .. trump] = bower and trump or suit
      attributes["power_" .. trump] = bower or rank
    end
    card(name .. suit, attributes)
  end
end

local SUIT_UNDER = {}
for _, trump in ipairs(SUITS) do
  SUIT_UNDER[trump] = cards_by("suit_" .. trump)
end

local hands = zone("hands", { kind = "hand", each_seat = true })
local buried = zone("buried", { kind = "pile", each_seat = true, seen_by = "owner", label = "discard" })
local turned = zone("turned", { kind = "pile", seen_by = "all", label = "turned card" })
local trick = zone("trick", { kind = "slots", size = players, seen_by = "all" })
local won = zone("won", { kind = "pile", each_seat = true, label = "won cards" })
local now = counters { passes = "number", trump = SUITS, maker = "seat", sits_out = "seat", led = SUITS }

local function ask_to_bid(seat)
  ask(seat, "bid")
  if now.passes < 2 * players - 1 then
    offer "pass"
  end
  for _, suit in ipairs(SUITS) do
    if (suit == turned:card().suit) == (now.passes < players) then
      offer("trump", suit)
    end
  end
end

local function ask_if_alone()
  ask(now.maker, "alone")
  offer "alone"
  offer "together"
end

local function ask_to_lead(seat)
  ask(seat, "lead")
  offer_cards("play", hands[seat])
end

local function next_player(seat)
  return left(seat, left(seat) == now.sits_out and 2 or 1)
end

function deal(dealer)
  for seat in seats() do
    move(5, stock, hands[seat])
  end
  move(1, stock, turned)
  ask_to_bid(left(dealer))
end

action("pass", function(seat)
  now.passes = now.passes + 1
  ask_to_bid(left(seat))
end)

action("trump", SUITS, function(seat, suit)
  now.trump, now.maker = suit, seat
  if now.passes >= players then
    return ask_if_alone()
  end
  ask(first_seat(), "discard")
  offer_cards("discard", hands[first_seat()])
end)

-- The dealer may not discard the turned card, so it takes that only afterwards.
secret_action("discard", CARD, function(dealer, card)
  move(card, hands[dealer], buried[dealer])
  move(1, turned, hands[dealer])
  ask_if_alone()
end)

action("alone", function(seat)
  now.sits_out = left(seat, 2)
  ask_to_lead(next_player(first_seat()))
end)

action("together", function() ask_to_lead(next_player(first_seat())) end)

local function tricks_of(seat)
  return (won[seat]:count() + won[left(seat, 2)]:count()) // (now.sits_out and 3 or 4)
end

local function finish_round(maker)
  local tricks = tricks_of(maker)
  local side = tricks >= 3 and maker or left(maker)
  local points = tricks < 3 and 2 or tricks < 5 and 1 or now.sits_out and 4 or 2
  score(side, points)
  score(left(side, 2), points)
  finish()
end

-- The seat that takes the trick so far.
local function winning(trump, led)
  return trick:highest_slot("power_" .. trump, SUIT_UNDER[trump][trump], SUIT_UNDER[trump][led])
end

action("play", CARD, function(seat, card)
  move(card, hands[seat], trick[seat])
  local trump, next = now.trump, next_player(seat)
  local led = now.led or card["suit_" .. trump]
  if trick[next]:is_empty() then
    now.led = led
    ask(next, "follow")
    return follow("play", hands[next], SUIT_UNDER[trump][led])
  end
  local winner = winning(trump, led)
  move(ALL, trick, won[winner])
  now.led = nil
  if hands[winner]:is_empty() then
    return finish_round(now.maker)
  end
  ask_to_lead(winner)
end)

local function power(card, trump)
  return card["power_" .. trump] + (card["suit_" .. trump] == trump and 10 or 0)
end

-- About the tricks that a hand is worth, in tenths.
local function strength(seat, trump)
  local sum = 0
  for _, card in ipairs(hands[seat]:cards()) do
    local own = power(card, trump)
    sum = sum + (own > 16 and 9 or own > 10 and 5 or own == 6 and 4 or 0)
  end
  return sum
end

bot("heuristic", {
  about = "Bids by its trumps and aces, leads high, and wins a trick as cheaply as it can.",
  parameters = {
    parameter("bid", 18, { 0, 40 }, "It names trumps with a hand of so many tenths of a trick."),
    parameter("alone", 27, { 0, 40 }, "It plays alone with so many."),
  },
}, function(seat, legal, bid, alone)
  local kind, trump, led = decision(), now.trump, now.led
  if kind == "bid" then
    return best(legal, function(action) return action.verb == "pass" and bid - 0.5 or strength(seat, action[1]) end)
  elseif kind == "alone" then
    return strength(seat, trump) >= alone and "alone" or "together"
  elseif kind ~= "follow" then
    return best(legal, function(action) return power(action.card, trump) * (kind == "lead" and 1 or -1) end)
  end
  local holder = winning(trump, led)
  local top = trick[holder]:card()
  return best(legal, function(action)
    local own, suit = power(action.card, trump), action.card["suit_" .. trump]
    local wins = (suit == led or suit == trump) and own > power(top, trump)
    return (wins and holder ~= left(seat, 2) and 100 or 0) - own
  end)
end)

metric("makes", { share = true }, function(seat) return now.maker == seat end)
metric("euchred", { share = true }, function(seat)
  if now.maker == seat then
    return tricks_of(seat) < 3
  end
end)
