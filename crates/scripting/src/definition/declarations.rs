//! Takes a script's declarations one by one, and checks them.

use cardlab_engine::{Colour, MAX_PLAYERS, Seat, Settings, excerpt};
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::fields::{
    CounterFields, EndFields, Header, PhaseFields, ScriptBot, ScriptInput, ScriptMetric,
    VerbFields, ZoneFields,
};
use super::parameter::check_key;
use super::{
    ActionInfo, Argument, Card, CardInfo, Counter, CounterType, Definition, Parameter, SeenBy,
    Verb, Word, Zone, ZoneKind, bit,
};
use crate::limits::*;
use crate::source::Source;

/// The keys that a round's record and an observation have beside the zones.
const RESERVED: [&str; 9] =
    ["actions", "scores", "drawn", "totals", "counters", "to_act", "recent", "points", "round"];

fn read<T: DeserializeOwned>(fields: Value) -> Result<T, String> {
    serde_json::from_value(fields).map_err(|error| error.to_string().replace("field", "key"))
}

fn within(count: usize, limit: usize, things: &str) -> Result<(), String> {
    if count <= limit {
        Ok(())
    } else {
        Err(format!("this goes past the limit of {limit} {things}"))
    }
}

pub(super) fn check_word(
    noun: &str,
    word: &str,
    letters: &str,
    is_allowed: impl Fn(char) -> bool,
) -> Result<(), String> {
    if (1..=MAX_NAME).contains(&word.chars().count()) && word.chars().all(is_allowed) {
        return Ok(());
    }
    Err(format!("`{}` cannot be {noun}: use 1 to {MAX_NAME} of {letters}", excerpt(word)))
}

/// Checks a word that becomes part of an action's notation, or a key of views.
fn check_name(noun: &str, name: &str) -> Result<(), String> {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "-+_♣♦♥♠".contains(letter);
    check_word(noun, name, "the letters, the digits and - + _", is_allowed)
}

fn check_new<'a>(name: &str, mut taken: impl Iterator<Item = &'a String>) -> Result<(), String> {
    match taken.any(|other| other.to_lowercase() == name.to_lowercase()) {
        true => Err(format!("`{name}` is declared twice")),
        false => Ok(()),
    }
}

impl Definition {
    /// A definition that has had no declaration.
    pub fn new(source: &'static Source, players: Option<usize>, options: Option<Settings>) -> Self {
        Self {
            source,
            given_players: players,
            given_options: options,
            players: 0,
            header: Header::default(),
            options: Vec::new(),
            is_refused: false,
            prints: source.text.contains("print"),
            rounds: 0,
            ends_on_totals: false,
            phase_names: Vec::new(),
            phases: Vec::new(),
            cards: IndexMap::new(),
            pack: Vec::new(),
            attributes: Vec::new(),
            sets: Vec::new(),
            zones: Vec::new(),
            counters: Vec::new(),
            counter_groups: Vec::new(),
            deal_line: None,
            verbs: Vec::new(),
            actions: Vec::new(),
            bots: Vec::new(),
            metrics: Vec::new(),
            inputs: Vec::new(),
        }
    }

    /// Takes one declaration. The answer is an option's value, or the index of what was declared.
    pub fn declare(&mut self, what: &str, fields: Value) -> Result<Value, String> {
        if (what == "game") != (self.players == 0) {
            return Err("a file starts with one call of `game { … }`".to_owned());
        }
        let index = match what {
            "option" => return self.add_option(read(fields)?),
            "refusal" => {
                self.is_refused = true;
                return Err(read(fields)?);
            }
            "game" => self.set_header(fields),
            "ends" => self.set_end(read(fields)?),
            "phases" => self.set_phases(read(fields)?),
            "card" => self.add_card(read(fields)?),
            "set" => self.add_set(read(fields)?),
            "zone" => self.add_zone(read(fields)?),
            "counters" => self.add_counters(read(fields)?),
            "action" => self.add_verb(read(fields)?),
            "bot" => self.add_bot(read(fields)?),
            "metric" => self.add_metric(read(fields)?),
            "input" => self.add_input(read(fields)?),
            _ => {
                self.deal_line = read(fields["deal"].clone())?;
                self.check_whole()
            }
        };
        index.map(|index| json!(index))
    }

    fn set_header(&mut self, fields: Value) -> Result<usize, String> {
        match fields.get("format").and_then(Value::as_i64) {
            Some(FORMAT) => {}
            Some(other) => {
                return Err(format!(
                    "format {other} is not known; this release reads format {FORMAT}"
                ));
            }
            None => return Err(format!("`game` must state the file's version: format = {FORMAT}")),
        }
        let mut header: Header = read(fields)?;
        let Some([fewest, _]) = header.player_counts() else {
            return Err(format!(
                "`players` is a number from 2 to {MAX_PLAYERS}, or {{ fewest, most }}"
            ));
        };
        if !["most", "fewest"].contains(&header.wins.as_str()) {
            return Err(r#"`wins` must be "most" or "fewest""#.to_owned());
        }
        if header.first_seat.is_empty() {
            header.first_seat = "dealer".to_owned();
        }
        if header.decisions.is_empty() {
            header.decisions.push("move".to_owned());
        }
        check_key("the first seat's name", &header.first_seat)?;
        check_new(&header.first_seat, RESERVED.map(String::from).iter())?;
        within(header.decisions.len(), MAX_LISTED, "kinds of decision")?;
        for (index, decision) in header.decisions.iter().enumerate() {
            check_key("a kind of decision", decision)?;
            check_new(decision, header.decisions[..index].iter().chain([&"all".to_owned()]))?;
        }
        self.header = header;
        self.players = self.given_players.unwrap_or(fewest);
        Ok(self.players)
    }

    /// The option that says who is the first round's first seat.
    pub fn first_seat_option(&self) -> String {
        format!("first-{}", self.header.first_seat)
    }

    fn add_option(&mut self, option: Parameter) -> Result<Value, String> {
        option.check()?;
        let own = self.first_seat_option();
        check_new(&option.name, self.options.iter().map(|other| &other.name).chain([&own]))?;
        within(self.options.len() + 1, MAX_LISTED, "options")?;
        let given = self.given_options.as_ref().map(|given| {
            let found = given.iter().find(|(key, _)| *key == option.name);
            found.ok_or_else(|| {
                format!("`{}` must be declared whatever the other options are", option.name)
            })
        });
        let value = option.value(given.transpose()?.map(|(_, text)| text));
        self.options.push(option);
        Ok(value)
    }

    fn set_end(&mut self, EndFields { rounds, on_totals }: EndFields) -> Result<usize, String> {
        if self.rounds > 0 {
            return Err("`ends` is called twice".to_owned());
        } else if !(1..=MAX_ROUNDS).contains(&rounds) {
            return Err(format!("a game has 1 to {MAX_ROUNDS} rounds, not {rounds}"));
        }
        self.rounds = rounds;
        self.ends_on_totals = on_totals;
        self.phases = vec![0; rounds];
        Ok(rounds)
    }

    fn set_phases(
        &mut self,
        PhaseFields { names, of_rounds }: PhaseFields,
    ) -> Result<usize, String> {
        within(names.len(), MAX_LISTED, "phases")?;
        names.iter().try_for_each(|name| check_key("a phase", name))?;
        let find = |phase: &String| {
            names
                .iter()
                .position(|name| name == phase)
                .ok_or_else(|| format!("`{phase}` is no phase"))
        };
        self.phases = of_rounds.iter().map(find).collect::<Result<_, _>>()?;
        self.phase_names = names;
        Ok(0)
    }

    fn add_card(&mut self, fields: Map<String, Value>) -> Result<usize, String> {
        if !self.sets.is_empty() || !self.verbs.is_empty() {
            return Err("all cards must be declared before any set of cards or action".to_owned());
        }
        let field = |key: &str| fields.get(key).cloned().unwrap_or_default();
        let name: String = read(field("name"))?;
        check_name("a card's name", &name)?;
        check_new(&name, self.cards.keys())?;
        let copies = read::<Option<usize>>(field("copies"))
            .map_err(|_| "`copies` is a whole number from 0")?;
        let copies = copies.unwrap_or(1);
        within(
            copies.saturating_add(self.pack.len()).max(self.cards.len() + 1),
            MAX_CARDS,
            "cards",
        )?;
        let colour = Colour::deserialize(field("colour")).ok();
        let card = self.cards.len();
        for (key, number) in fields.iter().filter_map(|(key, value)| Some((key, value.as_i64()?))) {
            let known = self.attributes.iter().position(|(other, _)| other == key);
            let index = known.unwrap_or(self.attributes.len());
            if known.is_none() {
                self.attributes.push((key.clone(), vec![None; MAX_CARDS]));
            }
            within(self.attributes.len(), MAX_SETS, "attributes")?;
            self.attributes[index].1[card] = Some(number);
        }
        let places = (self.pack.len()..).take(copies).map(|place| place as u8).collect();
        self.pack.extend(std::iter::repeat_n(card as Card, copies));
        self.cards.insert(name, CardInfo { copies, places, colour });
        Ok(card)
    }

    fn add_set(&mut self, cards: Vec<Card>) -> Result<usize, String> {
        within(self.sets.len() + 1, MAX_SETS, "sets of cards")?;
        self.sets.push(cards.into_iter().collect());
        Ok(self.sets.len() - 1)
    }

    fn owners(&self, each_seat: bool) -> Vec<Option<Seat>> {
        if each_seat { self.seats().map(Some).collect() } else { vec![None] }
    }

    fn add_zone(&mut self, fields: ZoneFields) -> Result<usize, String> {
        let ZoneFields { name, kind, label, each_seat, seen_by, size, rows } = fields;
        check_name("a zone's name", &name)?;
        check_new(&name, self.zones.iter().map(|zone| &zone.name))?;
        if RESERVED.contains(&name.as_str()) || name == self.header.first_seat {
            return Err(format!(
                "records or observations use the name `{name}`, so a zone needs another name"
            ));
        }
        let seen_by = seen_by.unwrap_or(match kind {
            ZoneKind::Hand if each_seat => SeenBy::Owner,
            ZoneKind::Hand => SeenBy::All,
            _ => SeenBy::Nobody,
        });
        if seen_by == SeenBy::Owner && !each_seat {
            return Err("a zone has an owner only with `each_seat = true`".to_owned());
        } else if (kind == ZoneKind::Slots) != size.is_some_and(|size| size > 0) {
            return Err("slots need a `size` of at least 1, and other zones have none".to_owned());
        }
        let size = size.unwrap_or(0);
        within(size, MAX_SLOTS, "slots")?;
        let in_order = Vec::from_iter(0..size as u8);
        let rows = rows.unwrap_or(vec![in_order.clone()]);
        let mut listed = rows.concat();
        listed.sort();
        if listed != in_order {
            return Err("`rows` must list each slot once, from 0".to_owned());
        }
        let label = label.unwrap_or_else(|| {
            name.strip_suffix('s').filter(|_| each_seat).unwrap_or(&name).replace('_', " ")
        });
        check_word("a label", &label, "the letters, digits and spaces", |letter| {
            !letter.is_control()
        })?;
        let first = self.zones.len();
        for owner in self.owners(each_seat) {
            let viewers = match seen_by {
                SeenBy::All => self.everyone(),
                SeenBy::Owner => owner.map_or(0, bit),
                SeenBy::Nobody => 0,
            };
            let (name, label, rows) = (name.clone(), label.clone(), rows.clone());
            self.zones.push(Zone { name, label, kind, owner, seen_by, viewers, size, rows });
        }
        within(self.zones.len(), MAX_ZONES, "zones")?;
        within(self.zones.iter().map(|zone| zone.size).sum(), MAX_SLOTS, "slots")?;
        Ok(first)
    }

    fn add_counters(&mut self, fields: CounterFields) -> Result<usize, String> {
        let CounterFields { types, each_seat, private, lasts, shown } = fields;
        let lasts_game = match lasts.as_deref() {
            None | Some("round") => false,
            Some("game") => true,
            Some(_) => return Err(r#"`lasts` must be "round" or "game""#.to_owned()),
        };
        if private && !each_seat {
            return Err("a private counter needs `each_seat = true`".to_owned());
        }
        let mut declared = Vec::new();
        for (name, holds) in types {
            check_name("a counter's name", &name)?;
            check_new(&name, self.counters.iter().map(|counter| &counter.name))?;
            let holds = match (holds.as_str(), Vec::<String>::deserialize(&holds)) {
                (Some("number"), _) => CounterType::Number,
                (Some("flag"), _) => CounterType::Flag,
                (Some("seat"), _) => CounterType::Seat,
                (Some("card"), _) => CounterType::Card,
                (_, Ok(words)) => {
                    within(words.len(), MAX_CARDS, "words")?;
                    words.iter().try_for_each(|word| check_name("a counter's word", word))?;
                    CounterType::Word(words)
                }
                _ => {
                    return Err(format!(
                        r#"`{name}` must be "number", "flag", "seat", "card" or a list of words"#
                    ));
                }
            };
            let is_shown = shown.unwrap_or(true);
            declared.push(Counter {
                name,
                holds,
                owner: None,
                is_private: private,
                lasts_game,
                is_shown,
            });
        }
        let first = self.counter_groups.len();
        for owner in self.owners(each_seat) {
            let start = self.counters.len();
            self.counters
                .extend(declared.iter().map(|counter| Counter { owner, ..counter.clone() }));
            self.counter_groups.push(start..self.counters.len());
        }
        within(self.counters.len(), MAX_COUNTERS, "counters")?;
        within(self.game_counters().count(), MAX_GAME_COUNTERS, "counters that last for the game")?;
        Ok(first)
    }

    fn values_of(&self, argument: &Argument) -> Vec<String> {
        match argument {
            Argument::Card => self.cards.keys().cloned().collect(),
            Argument::Seat => self.seats().map(|seat| seat.to_string()).collect(),
            Argument::OneOf(words) => words.iter().map(Word::to_string).collect(),
        }
    }

    fn add_verb(
        &mut self,
        VerbFields { name, arguments, secret, line }: VerbFields,
    ) -> Result<usize, String> {
        check_key("an action's name", &name)?;
        check_new(&name, self.verbs.iter().map(|verb| &verb.name))?;
        within(self.verbs.len() + 1, MAX_VERBS, "kinds of action")?;
        within(arguments.len(), MAX_ARGUMENTS, "arguments")?;
        let argument = |given: Value| match given.as_str() {
            Some("card") => Ok(Argument::Card),
            Some("seat") => Ok(Argument::Seat),
            _ if given.is_array() => read(given).map(Argument::OneOf),
            _ => Err("an argument is CARD, SEAT or a list of its values".to_owned()),
        };
        let arguments = arguments.into_iter().map(argument).collect::<Result<Vec<_>, _>>()?;
        let texts = Vec::from_iter(arguments.iter().map(|argument| self.values_of(argument)));
        let sizes = Vec::from_iter(texts.iter().map(Vec::len));
        let count = sizes.iter().fold(1, |count: usize, &size| count.saturating_mul(size));
        within(count.saturating_add(self.actions.len()), MAX_ACTIONS, "actions")?;
        if count == 0 {
            return Err(format!("an argument of `{name}` has no values"));
        }
        texts.iter().flatten().try_for_each(|text| check_name("an argument's value", text))?;

        let start = self.actions.len();
        let is_bare = name == "play" && arguments == [Argument::Card];
        for number in 0..count {
            let mut values = [0; MAX_ARGUMENTS];
            let mut rest = number;
            for (value, size) in values.iter_mut().zip(&sizes).rev() {
                *value = (rest % size) as u16;
                rest /= size;
            }
            let words =
                texts.iter().zip(values).map(|(texts, value)| texts[usize::from(value)].as_str());
            let words = [name.as_str()].into_iter().chain(words).skip(is_bare.into());
            let notation = Vec::from_iter(words).join(":");
            if self.actions.iter().any(|other| other.notation.eq_ignore_ascii_case(&notation)) {
                return Err(format!("two actions are written `{notation}`"));
            }
            self.actions.push(ActionInfo { notation, verb: self.verbs.len() as u8, values });
        }
        self.verbs.push(Verb {
            name,
            arguments,
            sizes,
            is_secret: secret,
            actions: start..start + count,
            line,
        });
        Ok(start)
    }

    fn add_bot(&mut self, bot: ScriptBot) -> Result<usize, String> {
        check_key("a bot's name", &bot.name)?;
        if ["random", "mc", "ismcts", "net"].contains(&bot.name.as_str()) {
            return Err(format!("`{}` is a bot of every game; give yours another name", bot.name));
        }
        check_new(&bot.name, self.bots.iter().map(|bot| &bot.name))?;
        within(self.bots.len() + 1, MAX_LISTED, "bots")?;
        within(bot.parameters.len(), MAX_LISTED, "parameters")?;
        for (index, parameter) in bot.parameters.iter().enumerate() {
            parameter.check()?;
            check_new(&parameter.name, bot.parameters[..index].iter().map(|other| &other.name))?;
            if parameter.is_list() {
                return Err(format!("`{}` must be one number or one word", parameter.name));
            }
        }
        self.bots.push(bot);
        Ok(self.bots.len() - 1)
    }

    fn check_verbs(&self, names: &[String]) -> Result<(), String> {
        let unknown = names.iter().find(|name| self.verbs.iter().all(|verb| verb.name != **name));
        unknown
            .map_or(Ok(()), |name| Err(format!("no action `{}` has been declared", excerpt(name))))
    }

    fn add_metric(&mut self, metric: ScriptMetric) -> Result<usize, String> {
        check_key("a metric's name", &metric.name)?;
        check_new(&metric.name, self.metrics.iter().map(|metric| &metric.name))?;
        within(self.metrics.len() + 1, MAX_LISTED, "metrics")?;
        self.check_verbs(&metric.on)?;
        self.metrics.push(metric);
        Ok(self.metrics.len() - 1)
    }

    fn add_input(&mut self, input: ScriptInput) -> Result<usize, String> {
        check_key("an input's name", &input.name)?;
        check_new(&input.name, self.inputs.iter().map(|input| &input.name))?;
        within(self.inputs.len() + 1, MAX_LISTED, "inputs")?;
        within(input.values, MAX_INPUT_VALUES, "values of an input")?;
        self.inputs.push(input);
        Ok(self.inputs.len() - 1)
    }

    fn check_whole(&self) -> Result<usize, String> {
        let missing = match self {
            _ if self.pack.is_empty() => "the pack is empty: declare cards with `card`",
            _ if self.verbs.is_empty() => "there are no actions: declare them with `action`",
            _ if self.deal_line.is_none() => "there is no deal: add `function deal(first) … end`",
            _ if self.rounds == 0 => "the game has no end: add one, such as `ends { rounds = 10 }`",
            _ => return self.check_verbs(&self.header.idle).map(|()| 0),
        };
        Err(missing.to_owned())
    }
}
