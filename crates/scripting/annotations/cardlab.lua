---@meta
-- The interface of cardlab's rules files, format 1. The reference of rules files explains it in full.

---A seat's number, from 0.
---@alias Seat integer

---A kind of card. It also has the attributes that `card` was given.
---@class Card
---@field name string
---@field [string] any

---A set of cards. `set[card]` is true for its members.
---@class Set
---@field [Card] true?

---One of the actions that a bot may return. Its arguments are `action[1]`, `action[2]` and `action[3]`.
---@class Action
---@field verb string
---@field name string As records write it.
---@field card Card? Its first argument that is a card.
---@field [integer] any

---A zone, or one slot of a zone. `zone[0]` is the first slot.
---@class Place
---@field name string
---@field size integer? The number of a zone's slots.
---@field [integer] Place
local Place = {}

---The card of a slot, or on top of a pile. It is nil if there is none, or if a bot has not seen it.
---@return Card
function Place:card() end

---The cards: a hand's in the order of the pack, a pile's from the bottom, and slots from 0.
---@return Card[]
function Place:cards() end

---How many cards there are, or how many of `wanted`.
---@param wanted? Card|Set
---@return integer
function Place:count(wanted) end

---@param wanted Card|Set
---@return boolean
function Place:has(wanted) end

---@return boolean
function Place:is_empty() end

---Whether no card here is face down.
---@return boolean
function Place:is_face_up() end

---How many cards are face down.
---@return integer
function Place:face_down() end

---The sum of a whole-number attribute.
---@param attribute string
---@return integer
function Place:sum(attribute) end

---The card with the highest attribute, among those of the first set that has any here.
---@param attribute string
---@param ... Set
---@return Card
function Place:highest(attribute, ...) end

---The card with the lowest attribute, among those of the first set that has any here.
---@param attribute string
---@param ... Set
---@return Card
function Place:lowest(attribute, ...) end

---The slot of the card that `highest` gives.
---@param attribute string
---@param ... Set
---@return integer
function Place:highest_slot(attribute, ...) end

---The slot of the card that `lowest` gives.
---@param attribute string
---@param ... Set
---@return integer
function Place:lowest_slot(attribute, ...) end

-- Declarations. They stand at the top level of the file.

---@class Header
---@field format 1
---@field players integer|integer[] One count, or { fewest, most }.
---@field wins "most"|"fewest"
---@field summary? string One line, for `cardlab list`.
---@field rules? string What `rules` prints in `cardlab play`.
---@field first_seat? string What the first seat of a round is called. The default is "dealer".
---@field decisions? string[] The kinds of decision that `ask` can name.
---@field idle? string[] The actions that leave the cards on the table as they are.

---The first call of every file.
---@param header Header
function game(header) end

---The number of seats.
---@type integer
players = 0

---The pile that holds the whole pack, shuffled, as a round starts.
---@type Place
stock = {}

---Declares an option of the game, and returns its value.
---@generic T
---@param name string
---@param default T A number, a list of whole numbers, or a word.
---@param allowed number[]|string[] { least, most }, or the words.
---@param about? string
---@return T
function option(name, default, allowed, about) end

---Refuses this combination of options and player count.
---@param cause string
function refuse(cause) end

---Says when the game ends: after `rounds`, when a total is at least `total`, or when `when` says so.
---@param settings { rounds?: integer, total?: number, when?: fun(totals: integer[]): boolean }
function ends(settings) end

---Names groups of rounds, which results can show apart.
---@param names string[]
---@param phase_of fun(round: integer): string
function phases(names, phase_of) end

---Adds a kind of card to the pack. `copies` and `colour` are attributes that cardlab reads too.
---@param name string|integer
---@param attributes? table<string, any>
---@return Card
function card(name, attributes) end

---@param name string
---@return Card
function card_named(name) end

---@param test fun(card: Card): any
---@return Set
function cards_where(test) end

---A set for each value of an attribute.
---@param attribute string
---@return table<any, Set>
function cards_by(attribute) end

---@class ZoneSettings
---@field kind "hand"|"pile"|"slots"
---@field each_seat? boolean If true, `zone[seat]` is that seat's.
---@field seen_by? "all"|"owner"|"nobody" Who sees a card that enters it.
---@field size? integer The number of slots.
---@field rows? integer[][] How the slots lie on the table.
---@field label? string What sentences call it.

---@param name string
---@param settings ZoneSettings
---@return Place
function zone(name, settings) end

---@class CounterSettings
---@field each_seat? boolean If true, `counters[seat].name` is that seat's.
---@field private? boolean
---@field lasts? "round"|"game"
---@field shown? boolean Whether pictures of the table have them.

---Declares counters, which are then read and set as fields.
---@param types table<string, "number"|"flag"|"seat"|"card"|string[]>
---@param settings? CounterSettings
---@return table<string|Seat, any>
function counters(types, settings) end

---An argument that is any card.
CARD = "card"
---An argument that is any seat.
SEAT = "seat"
---In `move`, all cards. In `offer`, all values of an argument.
ALL = {}

---Declares a kind of action: up to three arguments, and then the function that gets the seat and their values.
---@param name string
---@param ... string|table|fun(seat: Seat, ...: any)
function action(name, ...) end

---Declares a kind of action whose arguments only its own seat learns.
---@param name string
---@param ... string|table|fun(seat: Seat, ...: any)
function secret_action(name, ...) end

---A parameter of a bot. Its arguments are those of `option`.
---@param name string
---@param default number|string
---@param allowed number[]|string[]
---@param about? string
---@return table
function parameter(name, default, allowed, about) end

---Declares a rule-based bot. It returns one of `legal`, or an action's name and arguments.
---@param name string
---@param settings { about?: string, parameters?: table[], uses_chance?: boolean }
---@param choose fun(seat: Seat, legal: Action[], ...: any): any, ...
---@overload fun(name: string, choose: fun(seat: Seat, legal: Action[]): any, ...)
function bot(name, settings, choose) end

---Declares a metric. It is measured for each seat as a round ends, or before each action that `on` names.
---@param name string
---@param settings { about?: string, share?: boolean, on?: string[] }
---@param measure fun(seat: Seat, action: Action): number|boolean|nil
---@overload fun(name: string, measure: fun(seat: Seat): number|boolean|nil)
function metric(name, settings, measure) end

---Gives the file's networks a further group of inputs. The function reads what a bot would.
---@param name string
---@param values integer How many values it can have.
---@param read fun(seat: Seat): integer? A whole number from 0 and below `values`, or nil.
function input(name, values, read) end

-- Changing the table, in `deal` and in actions.

---Moves cards to the top of a pile, into a hand, or into the first empty slots.
---@param cards integer|Card|Set|table A number of cards, one card, a random card of a set, or ALL.
---@param from Place
---@param to Place
function move(cards, from, to) end

---Moves cards under a pile.
---@param cards integer|Card|Set|table
---@param from Place
---@param to Place
function move_under(cards, from, to) end

---The cards of two slots, or on top of two piles, change places.
---@param one Place
---@param other Place
function swap(one, other) end

---@param pile Place
function shuffle(pile) end

---Turns all cards of a place face up, or only the first `count`.
---@param place Place
---@param count? integer
function turn_up(place, count) end

---@param place Place
function turn_down(place) end

---Lets all seats see cards that stay face down.
---@param place Place
---@param count? integer
function show(place, count) end

---Lets one seat see cards.
---@param seat Seat
---@param place Place
---@param count? integer
function look(seat, place, count) end

---Tells all seats whether a place has any card of a set, and returns that.
---@param place Place
---@param set Set
---@return boolean
function announce(place, set) end

---Tells all seats the value of a private counter, and returns it.
---@param counters table
---@param name string
---@return any
function reveal(counters, name) end

---Adds to a seat's points of this round: a number, or the sum of an attribute over a place.
---@param seat Seat
---@param points integer
---@overload fun(seat: Seat, place: Place, attribute: string)
function score(seat, points) end

---Counts a turn.
function end_turn() end

---Whether there have been so many turns. If so, results count the round as ended by a limit.
---@param turns integer
---@return boolean
function limit_reached(turns) end

-- Each move ends with `ask` and its offers, or with `finish`.

---@param seat Seat
---@param decision? string One of the header's `decisions`.
function ask(seat, decision) end

---Offers an action. An argument that is ALL or is left out stands for all its values.
---@param verb string
---@param ... any
function offer(verb, ...) end

---Offers an action with each card of a place, or with those in any of the sets.
---@param verb string
---@param place Place
---@param ... Set
function offer_cards(verb, place, ...) end

---Offers the cards of the first set of which the place has any, or else all its cards.
---@param verb string
---@param place Place
---@param ... Set
function follow(verb, place, ...) end

---Offers an action with each slot that has a card.
---@param verb string
---@param slots Place
function offer_slots(verb, slots) end

---Offers an action with each slot whose card is face down.
---@param verb string
---@param slots Place
function offer_face_down(verb, slots) end

---Ends the round.
---@param next_first? Seat The next round's first seat. The default is one to the left.
function finish(next_first) end

-- Questions.

---Whether two to four slots or piles all show the same card, face up.
---@param ... Place
---@return boolean
function are_equal(...) end

---The seat so many steps to the left. The default is one step.
---@param seat Seat
---@param steps? integer
---@return Seat
function left(seat, steps) end

---A seat's points in this round.
---@param seat Seat
---@return integer
function points_of(seat) end

---A seat's total of the earlier rounds.
---@param seat Seat
---@return integer
function total_of(seat) end

---@return integer
function turns_played() end

---From 1.
---@return integer
function round_number() end

---@return Seat
function first_seat() end

---The kind of decision that was last asked for.
---@return string
function decision() end

---For a bot: each card whose place it does not know, once for each copy.
---@return Card[]
function unseen() end

---For a bot with `uses_chance`: a whole number from 1 to `most`, or else a fraction from 0 to 1.
---@param most? integer
---@return number
function random(most) end

-- Helpers.

---Goes through all seats, from `first` or else from 0.
---@param first? Seat
---@return fun(): Seat
function seats(first) end

---The words of a text.
---@param text string
---@return string[]
function words(text) end

---The whole numbers from `from` to `to`.
---@param from integer
---@param to integer
---@return integer[]
function range(from, to) end

---The first entry with the highest worth, and that worth. An entry whose worth is nil or false is left out.
---@generic T
---@param list T[]
---@param worth fun(entry: T): number|false|nil
---@return T, number
function best(list, worth) end
