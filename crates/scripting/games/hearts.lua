game {
  format = 1,
  players = 4,
  wins = "fewest",
  summary = "Trick-taking: avoid the hearts and the Queen of Spades, or take them all.",
  rules = [[
Each seat passes three cards: left, right, across, and in every fourth round not at all.
2C leads. Follow suit if you can. The highest card of the suit led takes the trick and leads the next.
A heart counts 1 and QS counts 13. A seat that takes all 26 gives 26 to each other seat instead.
No points go on the first trick, and no heart is led until one or QS is played, unless there is no choice.
]],
  decisions = { "pass", "lead", "follow" },
}

ends {
  total = option("target", 100, { 1, 1000 }, "The total that ends the game."),
  rounds = option("rounds", 100, { 1, 1000 }, "The most rounds."),
}

for rank, name in ipairs(words "2 3 4 5 6 7 8 9 10 J Q K A") do
  for _, suit in ipairs(words "C D H S") do
    local points = suit == "H" and 1 or name .. suit == "QS" and 13 or 0
    local colour = (suit == "D" or suit == "H") and "red" or nil
    card(name .. suit, { rank = rank + 1, suit = suit, points = points, colour = colour })
  end
end

local SUIT = cards_by "suit"
local HARMLESS = cards_where(function(card) return card.points == 0 end)
local NO_HEART = cards_where(function(card) return card.suit ~= "H" end)
local OPENING = cards_where(function(card) return card.name == "2C" end)
local QUEEN = card_named "QS"
-- How many places to the left cards are passed, round by round.
local DIRECTIONS = { 1, 3, 2, 0 }

local hands = zone("hands", { kind = "hand", each_seat = true })
local passed = zone("passed", { kind = "pile", each_seat = true, seen_by = "owner", label = "passed cards" })
local trick = zone("trick", { kind = "slots", size = players, seen_by = "all" })
local won = zone("won", { kind = "pile", each_seat = true, label = "won cards" })
local now = counters { led = words "C D H S", first_trick = "flag", hearts_broken = "flag" }

local function direction()
  return DIRECTIONS[(round_number() - 1) % 4 + 1]
end

local function ask_to_pass(seat)
  ask(seat, "pass")
  offer_cards("pass", hands[seat])
end

local function open_play()
  now.first_trick = true
  for seat in seats() do
    if announce(hands[seat], OPENING) then
      ask(seat, "lead")
      return offer_cards("play", hands[seat], OPENING)
    end
  end
end

function deal()
  for seat in seats() do
    move(13, stock, hands[seat])
  end
  if direction() == 0 then
    return open_play()
  end
  ask_to_pass(0)
end

secret_action("pass", CARD, function(seat, card)
  move(card, hands[seat], passed[seat])
  if passed[seat]:count() < 3 then
    return ask_to_pass(seat)
  elseif seat < players - 1 then
    return ask_to_pass(seat + 1)
  end
  for giver in seats() do
    move(ALL, passed[giver], hands[left(giver, direction())])
  end
  open_play()
end)

local function finish_round()
  for seat in seats() do
    if won[seat]:has(QUEEN) and points_of(seat) == 26 then
      for other in seats() do
        score(other, other == seat and -26 or 26)
      end
    end
  end
  finish()
end

local function finish_trick(led)
  local winner = trick:highest_slot("rank", SUIT[led])
  score(winner, trick, "points")
  move(ALL, trick, won[winner])
  now.led, now.first_trick = nil, false
  if hands[winner]:is_empty() then
    return finish_round()
  end
  ask(winner, "lead")
  if now.hearts_broken then
    return offer_cards("play", hands[winner])
  end
  follow("play", hands[winner], NO_HEART)
end

local function go_on_trick(next, led)
  now.led = led
  -- The seats play in turn, so the trick is full when the next one has a card in it.
  if not trick[next]:is_empty() then
    return finish_trick(led)
  end
  ask(next, "follow")
  if now.first_trick then
    return follow("play", hands[next], SUIT[led], HARMLESS)
  end
  follow("play", hands[next], SUIT[led])
end

action("play", CARD, function(seat, card)
  move(card, hands[seat], trick[seat])
  if card.points > 0 then
    now.hearts_broken = true
  end
  return go_on_trick(left(seat), now.led or card.suit)
end)

-- How much a seat would like to be rid of a card.
local function danger(card)
  local is_high_spade = card.suit == "S" and card.rank >= 12
  return card.rank + (is_high_spade and 20 or 0) + card.points
end

bot("heuristic", { about = "Passes and discards dangerous cards, leads low, and ducks." }, function(_, legal)
  local led = now.led
  if decision() == "lead" then
    return best(legal, function(action) return -danger(action.card) end)
  elseif not led or legal[1].card.suit ~= led then
    return best(legal, function(action) return danger(action.card) end)
  end
  local top = trick:highest("rank", SUIT[led])
  local is_last = trick:count() == players - 1
  return best(legal, function(action)
    local card = action.card
    if card.rank < top.rank then
      return 100 + danger(card)
    end
    return (is_last and card.rank or -card.rank) - 10 * card.points
  end)
end)

metric("takes-queen", { share = true }, function(seat) return won[seat]:has(QUEEN) end)
metric("shoots-the-moon", { share = true }, function(seat) return won[seat]:sum "points" == 26 end)
metric("tricks", function(seat) return won[seat]:count() // players end)
