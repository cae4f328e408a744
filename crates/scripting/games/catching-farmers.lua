game {
  format = 1,
  players = { 4, 5 },
  wins = "most",
  summary = "Trick-taking: avoid the Jacks, then hunt them.",
  rules = [[
Follow suit if you can. The highest card of the suit led takes the trick and leads the next.
Only Jacks score. They count as minus in the first half of the rounds, and as plus in the second.
]],
  decisions = { "lead", "follow" },
}

local rounds = option("rounds", 8, { 2, 100 }, "Even; the first half are the minus rounds.")
local jacks = option("jacks", { 4, 3, 2, 1 }, { 0, 1000 }, "The worth of JH, JD, JS and JC.")
if rounds % 2 == 1 then
  refuse("`rounds` must be even, not " .. rounds)
end

local function is_minus(round)
  return round <= rounds // 2
end

ends { rounds = rounds }
phases({ "minus", "plus" }, function(round) return is_minus(round) and "minus" or "plus" end)

for rank, name in ipairs(words "10 J Q K A") do
  for place, suit in ipairs(words "C S D H") do
    card(name .. suit, {
      rank = rank,
      suit = suit,
      order = 4 * rank + place,
      is_jack = name == "J",
      worth = name == "J" and jacks[5 - place] or 0,
      colour = place > 2 and "red" or nil,
    })
  end
end
local SUIT = cards_by "suit"

local hands = zone("hands", { kind = "hand", each_seat = true })
local trick = zone("trick", { kind = "slots", size = players, seen_by = "all" })
local won = zone("won", { kind = "pile", each_seat = true, label = "won cards" })
local now = counters { led = words "C S D H" }

local function ask_to_lead(seat)
  ask(seat, "lead")
  offer_cards("play", hands[seat])
end

function deal(dealer)
  local each = stock:count() // players
  for seat in seats() do
    move(each, stock, hands[seat])
  end
  ask_to_lead(left(dealer))
end

action("play", CARD, function(seat, card)
  move(card, hands[seat], trick[seat])
  local led = now.led or card.suit
  if trick:count() < players then
    now.led = led
    ask(left(seat), "follow")
    return follow("play", hands[left(seat)], SUIT[led])
  end
  local winner = trick:highest_slot("rank", SUIT[led])
  score(winner, trick:sum "worth" * (is_minus(round_number()) and -1 or 1))
  move(ALL, trick, won[winner])
  now.led = nil
  if hands[winner]:is_empty() then
    return finish()
  end
  ask_to_lead(winner)
end)

local function any()
  return true
end

local function is_no_jack(card)
  return not card.is_jack
end

-- The legal action with the highest card that passes `test`, if there is one.
local function highest(legal, test)
  return best(legal, function(action) return test(action.card) and action.card.order end)
end

local function lowest(legal, test)
  return best(legal, function(action) return test(action.card) and -action.card.order end)
end

bot("heuristic", { about = "Looks only at its hand and the current trick." }, function(_, legal)
  local minus, led = is_minus(round_number()), now.led
  if not led and minus then
    return highest(legal, function(card) return card.rank == legal[1].card.rank end)
  elseif not led then
    return highest(legal, is_no_jack) or legal[1]
  end
  local top = trick:highest("rank", SUIT[led])
  local is_last = trick:count() == players - 1
  local function wins(card)
    return card.suit == led and card.rank > top.rank
  end
  if minus then
    return highest(legal, function(card) return card.is_jack and not wins(card) end)
      or highest(legal, function(card) return not wins(card) end)
      or is_last and highest(legal, any)
      or legal[1]
  end
  return (is_last and lowest or highest)(legal, wins) or lowest(legal, is_no_jack) or legal[1]
end)

for _, phase in ipairs { "minus", "plus" } do
  metric("tricks-" .. phase, function(seat)
    if is_minus(round_number()) == (phase == "minus") then
      return won[seat]:count() // players
    end
  end)
end
