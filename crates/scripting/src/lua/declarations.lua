-- The declarations of a rules file. Each is checked by the host, and gives the script a read-only object.

local host = ...
local globals, objects, seal = host.globals, host.objects, host.seal
-- A script may give these names to functions of its own.
local sorted_pairs, text_of, range = globals.pairs, globals.tostring, globals.range

-- The tags of value.rs, and the entries of machine.rs.
local CARD, SET, PLACE, COUNTERS, ACTION, SECRET, ALL = 1, 2, 3, 4, 5, 6, 7
local LOAD, DEAL, ENDING, VERBS, BOTS, METRICS, INPUTS = 1, 2, 3, 100, 200, 300, 400

local is_loaded = false
local cards, rounds, verbs = {}, nil, 0

local function fail(cause)
  error(cause, 0)
end

local function declare(what, fields)
  if is_loaded then
    fail("this is a declaration, so it belongs at the top level of the file, outside any function")
  end
  local answer, cause = host.declare(what, fields)
  return cause and fail(cause) or answer
end

local function expect(value, kind, usage)
  if type(value) ~= kind then
    fail("this is written " .. usage)
  end
  return value
end

local function copy(fields, usage)
  local copied = {}
  for key, value in sorted_pairs(expect(fields, "table", usage)) do
    copied[key] = value
  end
  return copied
end

local function object(tag, index, entries, metatable)
  local code = tag << 16 | index
  entries[host.handle] = code
  objects[code] = metatable and setmetatable(entries, metatable) or seal(entries)
  host.settled[entries] = metatable and true
  return entries
end

local function line_of(body)
  local info = debug.getinfo(body, "S")
  return info.source == host.chunk and info.linedefined or nil
end

-- One object for the table, or one for each seat.
local function for_owners(each_seat, make)
  if not each_seat then
    return make(0)
  end
  local by_seat = {}
  for seat = 0, host.players - 1 do
    by_seat[seat] = make(seat)
  end
  return seal(by_seat)
end

local function place(index, entries)
  for name, method in next, host.methods do
    entries[name] = method
  end
  return object(PLACE, index, entries)
end

local function zone(name, settings)
  local fields = copy(settings, 'zone("name", { kind = "hand" })')
  fields.name = name
  local first = declare("zone", fields)
  return for_owners(fields.each_seat, function(seat)
    local entries = { name = name, size = fields.size }
    for slot = 0, (fields.size or 0) - 1 do
      entries[slot] = place((slot + 1) << 8 | first + seat, { name = name })
    end
    return place(first + seat, entries)
  end)
end

function globals.game(header)
  host.players = declare("game", expect(header, "table", "game { format = 1, … }"))
  globals.players = host.players
  globals.stock = zone("stock", { kind = "pile" })
end

local function parameter(name, default, allowed, about)
  return { name = expect(name, "string", "with a name in quotes first"), default = default, allowed = allowed, about = about }
end

function globals.option(...)
  return declare("option", parameter(...))
end

function globals.refuse(cause)
  declare("refusal", text_of(cause))
end

function globals.ends(settings)
  local fields = copy(settings, "ends { rounds = 10 } or ends { total = 100 }")
  local target, when = fields.total, fields.when
  if (target ~= nil and type(target) ~= "number") or (when ~= nil and type(when) ~= "function") then
    fail("`total` is a number, and `when` is a function of the totals")
  end
  fields.total, fields.when, fields.on_totals = nil, nil, (target or when) ~= nil
  fields.rounds = fields.rounds or 100
  rounds = declare("ends", fields)
  host.when = when
  objects[ENDING] = function(...)
    if target and math.max(...) >= target then
      return true
    end
    return when ~= nil and when({ [0] = ..., select(2, ...) }) and true
  end
end

function globals.phases(names, phase_of)
  expect(phase_of, "function", 'phases({ "early", "late" }, function(round) … end)')
  local of_rounds = {}
  for round = 1, rounds or fail("`phases` must follow `ends`") do
    of_rounds[round] = text_of(phase_of(round))
  end
  declare("phases", { names = names, of_rounds = of_rounds })
end

function globals.card(name, attributes)
  local entries = copy(attributes or {}, 'card("QS", { rank = 12 })')
  entries.name = math.type(name) == "integer" and tostring(name) or name
  local plain = {}
  for key, value in next, entries do
    if type(key) == "string" and type(value) ~= "table" and type(value) ~= "function" then
      plain[key] = math.type(value) and math.tointeger(value) or value
    end
  end
  local index = declare("card", plain)
  cards[index + 1] = object(CARD, index, entries)
  return entries
end

function globals.card_named(name)
  for _, card in ipairs(cards) do
    if card.name == name then
      return card
    end
  end
  fail("there is no card `" .. text_of(name) .. "`")
end

local function cards_where(test)
  expect(test, "function", "cards_where(function(card) return … end)")
  local members, indexes = {}, {}
  for index, card in ipairs(cards) do
    if test(card) then
      members[card], indexes[#indexes + 1] = true, index - 1
    end
  end
  return object(SET, declare("set", indexes), members)
end

function globals.cards_by(attribute)
  local sets = {}
  for _, card in ipairs(cards) do
    local value = card[attribute]
    if value ~= nil and not sets[value] then
      sets[value] = cards_where(function(other) return other[attribute] == value end)
    end
  end
  return next(sets) ~= nil and seal(sets) or fail("no card has the attribute `" .. text_of(attribute) .. "`")
end

function globals.counters(types, settings)
  local usage = 'counters({ name = "number" }, { each_seat = true })'
  local fields = copy(settings or {}, usage)
  fields.types = expect(types, "table", usage)
  local first = declare("counters", fields)
  return for_owners(fields.each_seat, function(seat)
    return object(COUNTERS, first + seat, {}, host.counters)
  end)
end

local function values_of(argument)
  return argument == "card" and cards or argument == "seat" and range(0, host.players - 1) or argument
end

-- Makes an object of each action of a verb, for bots and metrics. Returns the next action's index.
local function add_actions(index, verb, arguments, chosen)
  if #chosen == #arguments then
    local entries = { verb = verb, name = verb, table.unpack(chosen) }
    for place, value in ipairs(chosen) do
      entries.name = entries.name .. ":" .. text_of(value)
      entries.card = entries.card or arguments[place] == "card" and value or nil
    end
    object(ACTION, index, entries)
    return index + 1
  end
  local depth = #chosen + 1
  for _, value in ipairs(values_of(arguments[depth])) do
    chosen[depth] = value
    index = add_actions(index, verb, arguments, chosen)
  end
  chosen[depth] = nil
  return index
end

local function add_verb(is_secret, name, ...)
  local arguments = table.pack(...)
  local body = expect(arguments[arguments.n], "function", 'action("name", arguments…, function(seat, …) … end)')
  arguments[arguments.n], arguments.n = nil, nil
  local first = declare("action", { name = name, arguments = arguments, secret = is_secret, line = line_of(body) })
  add_actions(first, name, arguments, {})
  objects[VERBS + verbs] = body
  verbs = verbs + 1
end

function globals.action(...)
  add_verb(false, ...)
end

function globals.secret_action(...)
  add_verb(true, ...)
end

local function add_function(what, entries, name, settings, body)
  local usage = what .. '("name", { … }, function(seat, …) … end)'
  if body == nil then
    settings, body = {}, settings
  end
  local fields = copy(settings, usage)
  fields.name, fields.line = name, line_of(expect(body, "function", usage))
  objects[entries + declare(what, fields)] = body
end

function globals.bot(...)
  add_function("bot", BOTS, ...)
end

function globals.metric(...)
  add_function("metric", METRICS, ...)
end

function globals.input(name, values, body)
  expect(body, "function", 'input("name", 10, function(seat) … end)')
  add_function("input", INPUTS, name, { values = values }, body)
end

local function keep_secret()
  fail("the rules cannot read the argument of a secret action, since all that they do is seen by all. "
    .. "Move it to a zone or put it in a private counter, and reveal it there")
end

local SECRECY = {}
for event in string.gmatch("index newindex add sub mul div idiv mod unm eq lt le concat len", "%S+") do
  SECRECY["__" .. event] = keep_secret
end
for argument = 0, 2 do
  object(SECRET, argument, {}, SECRECY)
end

globals.zone, globals.parameter, globals.cards_where = zone, parameter, cards_where
globals.ALL = object(ALL, 0, {})
globals.CARD, globals.SEAT = "card", "seat"

objects[LOAD] = function()
  for _, value in next, globals do
    host.settled[value] = type(value) == "function" or nil
  end
  if string.find(host.text, host.count, 1, true) then
    fail("`" .. host.count .. "` is a name of the host's")
  end
  -- The plain text is compiled first, so that an error speaks of what the user wrote.
  local chunk
  for _, text in ipairs { host.text, host.metered } do
    local compiled, cause = load(text, host.chunk, "t", globals)
    chunk = compiled or fail(cause)
  end
  chunk(host.step_counter)()
  objects[DEAL] = rawget(globals, "deal")
  declare("whole", { deal = type(objects[DEAL]) == "function" and line_of(objects[DEAL]) or nil })
  is_loaded = true
  host.freeze(globals)
  host.freeze(host.when)
  for code, value in next, objects do
    if code ~= LOAD and code ~= ENDING then
      host.freeze(value)
    end
  end
end
