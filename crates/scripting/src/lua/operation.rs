//! What a script can ask of the host, with checked arguments, and how the host answers.

use cardlab_engine::Seat;

use super::arguments::{argument_of, stored, unstored};
use super::value::Value;
use crate::bits::Bits;
use crate::definition::{Card, Definition, Place, Seats};
use crate::limits::{MAX_ARGUMENTS, MAX_COMPARED};
use crate::table::{Cards, Fault, Mode, Round, Sets};

/// What an operation gives, as one number. [`Operation::value`] says what it means.
pub type Answer = i64;

/// No counter, card or slot is this.
const NIL: Answer = i32::MIN as Answer;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    Move {
        cards: Cards,
        from: Place,
        to: Place,
        under: bool,
    },
    Swap(Place, Place),
    Shuffle(Place),
    Show {
        seats: Seats,
        place: Place,
        count: Option<u8>,
        turns_up: bool,
    },
    TurnDown(Place),
    Announce(Place, u16),
    Ask(Seat, u8),
    Offer(u8, [Option<u16>; MAX_ARGUMENTS]),
    OfferCards {
        verb: u8,
        place: Place,
        sets: Sets,
        follows: bool,
    },
    OfferSlots {
        verb: u8,
        place: Place,
        is_face_down: bool,
    },
    Score(Seat, i32),
    ScoreSum(Seat, Place, u16),
    Finish(Option<Seat>),
    EndTurn,
    LimitReached(i32),
    Counter(u8),
    Reveal(u8),
    SetCounter(u8, i32),
    SetCounterToSecret(u8, u8),
    Points(Seat),
    Total(Seat),
    Turns,
    RoundNumber,
    FirstSeat,
    Decision,
    Card(Place),
    Count(Place),
    CountOf(Place, Wanted),
    Has(Place, Wanted),
    IsEmpty(Place),
    FaceDown(Place),
    IsFaceUp(Place),
    /// The first of the places stands in for those that are not given.
    AreEqual([Place; MAX_COMPARED]),
    Sum(Place, u16),
    /// The card, or else the slot, with the highest attribute times `sign`.
    Extreme {
        place: Place,
        attribute: u16,
        sets: Sets,
        sign: i8,
        wants_slot: bool,
    },
    /// These leave cards in the round's list.
    Cards(Place),
    Unseen,
    /// A whole number from 1 to this, or else a fraction.
    Random(Option<u32>),
    /// A seat that the arguments alone have settled.
    Constant(Seat),
    /// The script has made the tail call with this number.
    TailCall(u16),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wanted {
    Card(Card),
    Set(u16),
}

fn count_of(round: &mut Round<'_>, place: Place, wanted: Wanted) -> Result<Answer, Fault> {
    let wanted = match wanted {
        Wanted::Card(card) => Bits::only(card),
        Wanted::Set(set) => round.definition.sets[usize::from(set)],
    };
    let mut count = 0;
    round.each_card(place, |_, card| count += Answer::from(wanted.contains(card)))?;
    Ok(count)
}

#[inline]
fn sum(round: &mut Round<'_>, place: Place, attribute: u16) -> Result<Answer, Fault> {
    let (_, values) = &round.definition.0.attributes[usize::from(attribute)];
    let mut sum: Answer = 0;
    round.each_card(place, |_, card| {
        sum = sum.saturating_add(values[usize::from(card)].unwrap_or(0))
    })?;
    Ok(sum)
}

/// Among the cards of the first of `sets` that has any. A tie goes to the lowest slot or card.
#[inline]
fn extreme(
    round: &mut Round<'_>,
    place: Place,
    attribute: u16,
    sets: Sets,
    sign: i8,
    wants_slot: bool,
) -> Result<Answer, Fault> {
    let definition = round.definition.0;
    let (_, values) = &definition.attributes[usize::from(attribute)];
    let sets = sets
        .as_slice()
        .iter()
        .map(|&set| &definition.sets[usize::from(set)])
        .chain(sets.as_slice().is_empty().then_some(&Bits::ALL));
    for set in sets {
        let mut best = (i64::MIN, NIL);
        round.each_card(place, |slot, card| {
            let answer = if wants_slot { slot as Answer } else { card.into() };
            let value = values[usize::from(card)].filter(|_| set.contains(card));
            best =
                best.max(value.map_or(best, |value| (value.saturating_mul(sign.into()), -answer)));
        })?;
        if best.1 != NIL {
            return Ok(-best.1);
        }
    }
    Ok(NIL)
}

fn set_to_secret(round: &mut Round<'_>, index: usize, argument: usize) -> Result<(), Fault> {
    let definition = round.definition.0;
    let counter = &definition.counters[index];
    let is_own = counter.is_private && counter.owner == round.actor;
    let refusal = "a secret argument can go only in a private counter of the seat that chose it";
    let action = round.action.filter(|_| is_own).ok_or(refusal)?;
    round.set_counter(index, stored(definition, &counter.holds, argument_of(action, argument))?)
}

fn random(round: &mut Round<'_>, most: Option<u32>) -> Result<Answer, Fault> {
    if let Some(branches) = round.branches.as_mut().filter(|_| round.bot_rng.is_some()) {
        // A fraction has too many values to list, which a probability of 0 says.
        let share = most.map_or(0.0, |most| 1.0 / f64::from(most));
        let picked = branches.pick(most.unwrap_or(1) as usize, |_| share);
        if most.is_some() {
            return Ok(1 + picked as Answer);
        }
    }
    let rng = round.bot_rng.as_mut().ok_or(match round.mode {
        Mode::Bot(_) => "a bot that calls `random` must declare `uses_chance = true`",
        _ => "`random` is for bots. All chance of the rules comes from shuffled cards",
    })?;
    Ok(match most {
        Some(most) => 1 + rng.below(most as usize) as Answer,
        None => rng.fraction().to_bits() as Answer,
    })
}

impl Operation {
    #[inline(always)]
    pub fn perform(&self, round: &mut Round<'_>) -> Result<Answer, Fault> {
        let done = |result: Result<(), Fault>| result.map(|()| 0);
        match *self {
            Self::Move { cards, from, to, under } => done(round.move_cards(cards, from, to, under)),
            Self::Swap(one, other) => done(round.swap(one, other)),
            Self::Shuffle(place) => done(round.shuffle(place)),
            Self::Show { seats, place, count, turns_up } => {
                done(round.show(seats, place, count.map(usize::from), turns_up))
            }
            Self::TurnDown(place) => done(round.turn_down(place)),
            Self::Announce(place, set) => round.announce(place, set).map(Answer::from),
            Self::Ask(seat, decision) => done(round.ask(seat, decision)),
            Self::Offer(verb, given) => done(round.offer(verb.into(), given)),
            Self::OfferCards { verb, place, ref sets, follows } => {
                done(round.offer_cards(verb.into(), place, sets, follows))
            }
            Self::Score(seat, points) => done(round.score(seat, points.into())),
            Self::OfferSlots { verb, place, is_face_down } => {
                done(round.offer_slots(verb.into(), place, is_face_down))
            }
            Self::ScoreSum(seat, place, attribute) => {
                done(sum(round, place, attribute).and_then(|sum| round.score(seat, sum)))
            }
            Self::Finish(next_first) => done(round.finish(next_first)),
            Self::EndTurn => done(round.end_turn()),
            Self::LimitReached(turns) => round.limit_reached(turns).map(Answer::from),
            Self::Counter(index) => Ok(round.counter(index.into())?.map_or(NIL, Answer::from)),
            Self::Reveal(index) => round.reveal(index.into()).map(Answer::from),
            Self::SetCounter(index, value) => done(round.set_counter(index.into(), value)),
            Self::SetCounterToSecret(index, argument) => {
                done(set_to_secret(round, index.into(), argument.into()))
            }
            Self::Points(seat) => Ok(round.state.scores[seat].into()),
            Self::Total(seat) => Ok(round.state.carried.totals[seat].into()),
            Self::Turns => Ok(round.state.turns.unwrap_or(0).into()),
            Self::RoundNumber => Ok(round.state.round as Answer + 1),
            Self::FirstSeat => Ok(round.state.first.index() as Answer),
            Self::Decision => Ok(round.state.to_act.map_or(NIL, |_| round.state.decision.into())),
            Self::Card(place) => Ok(round.card(place)?.map_or(NIL, Answer::from)),
            Self::Count(place) => Ok(round.state.zones.filled(place).count() as Answer),
            Self::CountOf(place, wanted) => count_of(round, place, wanted),
            Self::Has(place, wanted) => Ok(count_of(round, place, wanted)?.min(1)),
            Self::IsEmpty(place) => Ok(round.state.zones.filled(place).next().is_none().into()),
            Self::FaceDown(place) => {
                Ok(round.state.zones.filled(place).filter(|token| !token.is_face_up()).count()
                    as Answer)
            }
            Self::IsFaceUp(place) => {
                Ok(round.state.zones.filled(place).all(|token| token.is_face_up()).into())
            }
            Self::AreEqual(places) => Ok(round.are_equal(&places).into()),
            Self::Sum(place, attribute) => sum(round, place, attribute),
            Self::Extreme { place, attribute, sets, sign, wants_slot } => {
                extreme(round, place, attribute, sets, sign, wants_slot)
            }
            Self::Cards(place) => done(round.list_cards(place)),
            Self::Unseen => done(round.list_unseen()),
            Self::Random(most) => random(round, most),
            Self::Constant(seat) => Ok(seat.index() as Answer),
            Self::TailCall(_) => Ok(0),
        }
    }

    /// Whether its result is the round's list of cards, and not its answer.
    #[inline]
    pub fn gives_list(&self) -> bool {
        matches!(self, Self::Cards(_) | Self::Unseen)
    }

    /// What the script gets for an `answer`.
    #[inline(always)]
    pub fn value(&self, definition: &'static Definition, answer: Answer) -> Value<'static> {
        match *self {
            Self::Sum(..) => Value::Integer(answer),
            Self::Random(None) => Value::Number(f64::from_bits(answer as u64)),
            _ if answer == NIL => Value::Nil,
            Self::Counter(index) | Self::Reveal(index) => {
                unstored(&definition.counters[usize::from(index)].holds, answer as i32)
            }
            Self::Card(_) | Self::Extreme { wants_slot: false, .. } => {
                Value::card(Some(answer as Card))
            }
            Self::Announce(..)
            | Self::Has(..)
            | Self::IsEmpty(_)
            | Self::IsFaceUp(_)
            | Self::AreEqual(_)
            | Self::LimitReached(_) => Value::Flag(answer != 0),
            Self::Decision => Value::Text(definition.header.decisions[answer as usize].as_bytes()),
            _ => Value::Integer(answer),
        }
    }
}
