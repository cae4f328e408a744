game {
  format = 1,
  players = 2,
  wins = "most",
  summary = "The smallest poker: three cards, and one bet.",
  rules = [[
Each seat pays 1 and gets one of J, Q and K. In turn, each may pass or bet 1.
After a bet, to pass is to fold, and to bet is to call. Unless one folds, the higher card takes the pot.
]],
  first_seat = "starter",
  decisions = { "open", "answer" },
}

ends { rounds = option("rounds", 10, { 1, 1000 }, "The number of rounds.") }

for rank, name in ipairs(words "J Q K") do
  card(name, { rank = rank })
end

local hands = zone("hands", { kind = "slots", size = 1, each_seat = true, seen_by = "owner" })
local seated = counters({ stake = "number" }, { each_seat = true })

local function ask_to_bet(seat)
  ask(seat, seated[left(seat)].stake > seated[seat].stake and "answer" or "open")
  offer "pass"
  offer "bet"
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

local function showdown()
  turn_up(hands[0])
  turn_up(hands[1])
  lose(hands[0]:sum "rank" < hands[1]:sum "rank" and 0 or 1)
end

action("pass", function(seat)
  if decision() == "answer" then
    return lose(seat)
  elseif seat ~= first_seat() then
    return showdown()
  end
  ask_to_bet(left(seat))
end)

action("bet", function(seat)
  seated[seat].stake = 2
  if decision() == "answer" then
    return showdown()
  end
  ask_to_bet(left(seat))
end)

bot("heuristic", { about = "Bets a King, calls with a Queen too, and never bluffs." }, function(seat)
  return hands[seat]:sum "rank" >= (decision() == "answer" and 2 or 3) and "bet" or "pass"
end)

metric("bluffs", { share = true, on = { "pass", "bet" } }, function(seat, action)
  if decision() == "open" and hands[seat]:sum "rank" == 1 then
    return action.verb == "bet"
  end
end)
