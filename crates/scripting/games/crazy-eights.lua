game {
  format = 1,
  players = { 2, 5 },
  wins = "fewest",
  summary = "Shed your cards by rank or suit. Eights are wild.",
  rules = [[
Play a card of the top discard's rank or suit, or an eight, after which you name a suit.
A seat that cannot play draws one card, or passes if there is none. When a hand is empty, each other seat
scores its cards: 50 for an eight, 10 for a picture, 1 for an ace, and otherwise the number.
]],
  first_seat = "starter",
  decisions = { "play", "suit" },
  idle = { "pass" },
}

ends {
  total = option("target", 100, { 1, 1000 }, "The total that ends the game."),
  rounds = option("rounds", 100, { 1, 1000 }, "The most rounds."),
}
local size = option("cards", players == 2 and 7 or 5, { 1, 9 }, "The cards that each seat is dealt.")
local turn_limit = option("turn-limit", 100, { 1, 1000 }, "Turns per seat, after which a round ends.")

local SUITS = words "C D H S"
local RANKS = words "A 2 3 4 5 6 7 8 9 10 J Q K"
for number, rank in ipairs(RANKS) do
  for _, suit in ipairs(SUITS) do
    local colour = (suit == "D" or suit == "H") and "red" or nil
    card(rank .. suit, { rank = rank, suit = suit, points = rank == "8" and 50 or math.min(number, 10), colour = colour })
  end
end

local SUIT = cards_by "suit"
local NO_EIGHT = cards_where(function(card) return card.rank ~= "8" end)
local PLAYABLE = {}
for _, rank in ipairs(RANKS) do
  for _, suit in ipairs(SUITS) do
    PLAYABLE[rank .. suit] = cards_where(function(card) return card.rank == rank or card.suit == suit or card.rank == "8" end)
  end
end

local hands = zone("hands", { kind = "hand", each_seat = true })
local top = zone("top", { kind = "pile", seen_by = "all", label = "top card" })
local discards = zone("discards", { kind = "pile", seen_by = "all" })
local now = counters { suit = SUITS }

local function playable()
  return PLAYABLE[top:card().rank .. now.suit]
end

local function start_turn(seat)
  ask(seat, "play")
  if hands[seat]:has(playable()) then
    return offer_cards("play", hands[seat], playable())
  end
  offer(stock:is_empty() and discards:is_empty() and "pass" or "draw")
end

function deal(starter)
  for seat in seats() do
    move(size, stock, hands[seat])
  end
  move(NO_EIGHT, stock, top)
  now.suit = top:card().suit
  start_turn(starter)
end

local function finish_round()
  for seat in seats() do
    turn_up(hands[seat])
    score(seat, hands[seat], "points")
  end
  finish()
end

local function complete_turn(seat)
  end_turn()
  if hands[seat]:is_empty() then
    return finish_round()
  elseif limit_reached(turn_limit * players) then
    return finish_round()
  end
  start_turn(left(seat))
end

action("play", CARD, function(seat, card)
  move(1, top, discards)
  move(card, hands[seat], top)
  now.suit = card.suit
  if card.rank == "8" and not hands[seat]:is_empty() then
    ask(seat, "suit")
    return offer "suit"
  end
  complete_turn(seat)
end)

action("suit", SUITS, function(seat, suit)
  now.suit = suit
  complete_turn(seat)
end)

-- To draw or to pass shows that the seat has nothing to play.
action("draw", function(seat)
  announce(hands[seat], playable())
  if stock:is_empty() then
    move(ALL, discards, stock)
    shuffle(stock)
  end
  move(1, stock, hands[seat])
  complete_turn(seat)
end)

action("pass", function(seat)
  announce(hands[seat], playable())
  complete_turn(seat)
end)

bot("heuristic", { about = "Plays from its longest suit, high cards first, and keeps its eights." }, function(seat, legal)
  local hand = hands[seat]
  return best(legal, function(action)
    local card = action.card
    if card then
      return card.rank == "8" and 0 or 10 * hand:count(SUIT[card.suit]) + card.points
    end
    return action.verb == "suit" and hand:count(SUIT[action[1]]) or 0
  end)
end)

metric("draws", { share = true, on = { "play", "draw" } }, function(_, action) return action.verb == "draw" end)
