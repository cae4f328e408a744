game {
  format = 1,
  players = 2,
  wins = "most",
  summary = "A small poker: six cards, one of them shared, and two rounds of betting.",
  rules = [[
Each seat pays 1 and gets a card. They bet, a card is turned up on the board, and they bet again.
A raise is 2 before that card and 4 after it, and there are at most two in each betting round.
With nothing to pay, to call is to check. A pair with the board wins, or else the higher card.
]],
  first_seat = "starter",
  decisions = { "open", "answer" },
}

ends { rounds = option("rounds", 10, { 1, 1000 }, "The number of rounds.") }

for rank, name in ipairs(words "J Q K") do
  card(name, { rank = rank, copies = 2 })
end

local hands = zone("hands", { kind = "slots", size = 1, each_seat = true, seen_by = "owner" })
local board = zone("board", { kind = "pile", seen_by = "all" })
local seated = counters({ stake = "number" }, { each_seat = true })
local now = counters { raises = "number" }

local function ask_to_bet(seat)
  local must_pay = seated[left(seat)].stake > seated[seat].stake
  ask(seat, must_pay and "answer" or "open")
  if must_pay then
    offer "fold"
  end
  offer "call"
  if now.raises < 2 then
    offer "raise"
  end
end

function deal(starter)
  for seat in seats() do
    move(1, stock, hands[seat])
    seated[seat].stake = 1
  end
  ask_to_bet(starter)
end

local function lose(seat)
  score(seat, -seated[seat].stake)
  score(left(seat), seated[seat].stake)
  finish()
end

local function strength(seat)
  local card = hands[seat][0]:card()
  return card.rank + (card == board:card() and 3 or 0)
end

local function showdown()
  turn_up(hands[0])
  turn_up(hands[1])
  if strength(0) == strength(1) then
    return finish()
  end
  lose(strength(0) < strength(1) and 0 or 1)
end

action("fold", lose)

action("call", function(seat)
  seated[seat].stake = seated[left(seat)].stake
  if now.raises == 0 and seat == first_seat() then
    return ask_to_bet(left(seat))
  elseif not board:is_empty() then
    return showdown()
  end
  move(1, stock, board)
  now.raises = 0
  ask_to_bet(first_seat())
end)

action("raise", function(seat)
  seated[seat].stake = seated[left(seat)].stake + (board:is_empty() and 2 or 4)
  now.raises = now.raises + 1
  ask_to_bet(left(seat))
end)

bot("heuristic", { about = "Raises with the best hands, folds the worst, and never bluffs." }, function(seat, legal)
  local own = strength(seat) - (board:is_empty() and 0 or 1)
  if own >= 3 then
    return legal[#legal]
  end
  return own <= 1 and legal[1] or "call"
end)

metric("folds", { share = true, on = words "fold call raise" }, function(_, action)
  if decision() == "answer" then
    return action.verb == "fold"
  end
end)
