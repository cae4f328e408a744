//! Catching Farmers for `net`. Minus and plus rounds have their own inputs and outputs.

use std::hint::select_unpredictable;

use cardlab_bots::catching_farmers::Heuristic;
use cardlab_bots::{Policy, Turn, dispatch, simd_level};
use cardlab_engine::catching_farmers::{
    Card, CardSet, CatchingFarmers, Deal, Event, MAX_SEATS, State, Suit, View,
};
use cardlab_engine::{Game, Rng, Seat};

use crate::features::few::FewInputs;
use crate::features::standings::{
    GAPS, Race, STAGES, THREATS, {self},
};
use crate::features::{Features, Past, Situation};

const CARDS: usize = Card::NUM;
const SUITS: usize = Suit::ALL.len();
const RANKS: usize = CARDS / SUITS;
const OTHERS: usize = MAX_SEATS - 1;
/// The sets of one suit's cards, and of the four suits or Jacks.
const RANK_SETS: usize = 1 << RANKS;
const SUIT_SETS: usize = 1 << SUITS;
/// Each card of a suit is in the hand, with another seat, or played.
const PATTERNS: usize = 3usize.pow(RANKS as u32);
/// A card leads a trick, heads it, stays under its best, or is of another suit.
const ROLES: usize = 4;
/// The points still to be taken, in tenths of all.
const STAKES: usize = 11;
const STYLES: usize = 5;
/// So many rounds tell a seat's style.
const TELLING_ROUNDS: u8 = 3;

/// The inputs of one kind of round.
const PHASE_INPUTS: usize = SUITS * PATTERNS
    + 2 * CARDS
    + OTHERS * ROLES * CARDS
    + OTHERS * SUIT_SETS
    + (CARDS + 1) * MAX_SEATS
    + 2 * SUIT_SETS
    + RANKS * MAX_SEATS
    + MAX_SEATS
    + OTHERS * THREATS
    + 2 * OTHERS * THREATS
    + THREATS
    + STAGES * GAPS;

/// The present round's cards, and how often each seat has strayed from `heuristic` before it.
#[derive(Clone, Default)]
pub struct History {
    dealer: Seat,
    is_minus: bool,
    plays: [(Seat, Card); CARDS],
    played: usize,
    /// For each of the plays, its role and its card as one number.
    deeds: [u8; CARDS],
    /// The place of the present trick's lead among the plays, and the card that heads the trick.
    lead: usize,
    best: Card,
    /// By seat, a bit for each suit that it has failed to follow.
    voids: [u8; MAX_SEATS],
    rounds_watched: u8,
    strays: [u8; MAX_SEATS],
    /// What those come to. It is 0 in the first round.
    styles: [u8; MAX_SEATS],
}

impl History {
    /// A finished round shows every hand, and so what `heuristic` would have played.
    fn review(&mut self, game: &CatchingFarmers) {
        let mut hands = [CardSet::EMPTY; MAX_SEATS];
        self.plays.iter().for_each(|&(seat, card)| hands[seat.index()] |= card.into());
        let round = if self.is_minus { 0 } else { game.rounds() - 1 };
        let dealt = State::from_hands(game, round, self.dealer, &hands[..game.players()]);
        let mut state = dealt.expect("the cards were dealt");
        for (seat, card) in self.plays {
            let view = game.view(&state, seat);
            let usual = Heuristic.act(game, &view, game.legal(&state), &mut Rng::new(0));
            self.strays[seat.index()] += u8::from(card != usual);
            game.play_unchecked(&mut state, card, |_| {});
        }
        self.rounds_watched += 1;
        self.styles = self.strays.map(|strays| match (self.rounds_watched, strays) {
            (1, 0) => 1,
            (_, 0) => 2,
            (rounds, strays) if strays <= rounds => 3,
            _ => 4,
        });
    }

    #[inline(always)]
    fn note(&mut self, seat: Seat, card: Card) {
        let leads = self.played == self.lead;
        let follows = leads | (card.suit() == self.best.suit());
        let heads = leads | (follows & (card > self.best));
        let role = usize::from(leads) + usize::from(heads) + usize::from(follows);
        self.voids[seat.index()] |= u8::from(!follows) << self.best.suit() as usize;
        self.best = select_unpredictable(heads, card, self.best);
        self.deeds[self.played] = (role * CARDS + card.index()) as u8;
        self.plays[self.played] = (seat, card);
        self.played += 1;
    }
}

/// The ranks of `suit` among `cards`, as bits.
#[inline(always)]
fn ranks(cards: CardSet, suit: usize) -> usize {
    let spread = cards.bits() >> suit & 0x1_1111;
    (0..RANKS).map(|rank| (spread >> (3 * rank)) as usize & 1 << rank).sum()
}

/// Each set of ranks as a number in base 3.
const TERNARY: [u8; RANK_SETS] = {
    let mut table = [0; RANK_SETS];
    let mut set = 1;
    while set < RANK_SETS {
        table[set] = 3 * table[set / 2] + set as u8 % 2;
        set += 1;
    }
    table
};

#[inline(always)]
fn jacks(cards: CardSet) -> usize {
    (cards & CardSet::JACKS).bits() as usize >> SUITS
}

/// The others' cards so far, and the suits that they have failed to follow.
#[inline(always)]
fn describe_plays(turn: &Turn<'_, CatchingFarmers>, history: &History, inputs: &mut FewInputs<'_>) {
    let players = turn.game.players();
    let plays = inputs.group(OTHERS * ROLES * CARDS);
    for (&(owner, _), &deed) in history.plays[..history.played].iter().zip(&history.deeds) {
        let other = owner.distance_from(turn.seat, players).saturating_sub(1);
        inputs.set_if(owner != turn.seat, plays, other * ROLES * CARDS + usize::from(deed));
    }
    let shown = inputs.group(OTHERS * SUIT_SETS);
    for step in 1..players {
        let suits = history.voids[turn.seat.ahead(step, players).index()];
        inputs.set_if(suits != 0, shown, (step - 1) * SUIT_SETS + usize::from(suits));
    }
}

/// Of `legal` cards that are bound to play alike, the lowest. Two are alike if neither is a Jack, and no
/// card `in_play` ranks between them.
#[inline(always)]
fn distinct(legal: CardSet, in_play: CardSet) -> CardSet {
    let plain = (legal - CardSet::JACKS).bits();
    let gaps = !(in_play | legal).bits();
    let mut next_higher = plain << SUITS;
    for _ in 2..RANKS {
        next_higher |= (next_higher & gaps) << SUITS;
    }
    legal - CardSet::from_bits(next_higher & plain)
}

/// How much it matters who gets this trick: each rival, the one who heads it, and those to follow.
#[inline(always)]
fn describe_threats(view: &View, race: &Race, inputs: &mut FewInputs<'_>) {
    let players = view.players();
    let to_follow = players - 1 - view.trick_len();
    let threats = inputs.group(OTHERS * THREATS);
    let mut greatest = 0;
    for step in 1..players {
        inputs.set(threats, (step - 1) * THREATS + race.threat(step));
        greatest = greatest.max(race.threat(step) * usize::from(step <= to_follow));
    }
    let Some((holder, _)) = view.best() else {
        inputs.group(2 * OTHERS * THREATS + THREATS + STAGES * GAPS);
        return;
    };
    let step = holder.distance_from(view.seat(), players);
    let case = 2 * to_follow + usize::from(jacks(view.trick()) != 0);
    inputs.one_of(2 * OTHERS * THREATS, case * THREATS + race.threat(step));
    inputs.one_of(THREATS, greatest);
    inputs.one_of(STAGES * GAPS, race.stage() * GAPS + race.gaps[step]);
}

#[inline(always)]
fn describe_inputs(
    turn: &Turn<'_, CatchingFarmers>,
    history: &History,
    inputs: &mut FewInputs<'_>,
) {
    let Turn { game, view, seat, legal, .. } = turn;
    let players = game.players();
    let hand = view.hand();
    let unseen = view.unseen();
    let phase = usize::from(view.is_minus());
    let other = |owner: Seat| owner.distance_from(*seat, players) - 1;
    inputs.group(phase * PHASE_INPUTS);
    for suit in 0..SUITS {
        let pattern = TERNARY[ranks(hand, suit)] + 2 * TERNARY[ranks(unseen, suit)];
        inputs.one_of(PATTERNS, pattern.into());
    }
    let held = inputs.group(CARDS);
    let mut rest = hand.bits();
    for _ in 0..RANKS {
        inputs.set_if(rest != 0, held, rest.trailing_zeros() as usize);
        rest &= rest.wrapping_sub(1);
    }
    inputs.one_of(CARDS, Heuristic.act(game, view, *legal, &mut Rng::new(0)).index());

    describe_plays(turn, history, inputs);

    let to_follow = players - 1 - view.trick_len();
    let best = view.best().map_or(CARDS, |(_, card)| card.index());
    inputs.one_of((CARDS + 1) * MAX_SEATS, best * MAX_SEATS + to_follow);
    inputs.one_of(SUIT_SETS, jacks(view.trick()));
    inputs.one_of(SUIT_SETS, jacks(unseen));
    inputs.one_of(RANKS * MAX_SEATS, (hand.len() - 1) * MAX_SEATS + to_follow);
    inputs.one_of(MAX_SEATS, view.best().map_or(OTHERS, |(owner, _)| other(owner)));
    let unit = game.worth(CardSet::JACKS).max(1) as f32 / (STAKES - 1) as f32;
    let race = Race::new(turn, unit, |_, seat| view.points(seat) as f32);
    describe_threats(view, &race, inputs);
    inputs.group((1 - phase) * PHASE_INPUTS);

    let styles = inputs.group(OTHERS * STYLES);
    for step in 1..players {
        inputs.set(
            styles,
            (step - 1) * STYLES + usize::from(history.styles[seat.ahead(step, players).index()]),
        );
    }
    inputs.one_of(2, MAX_SEATS - players);
    race.describe(MAX_SEATS, inputs);
    // In the last round, what is left decides whether a gap can still be closed.
    let finish = inputs.group(STAKES * GAPS);
    if race.stage() == 0 {
        let stake = (game.worth(unseen | view.trick() | hand) as f32 / unit + 0.5) as usize;
        inputs.set(finish, stake * GAPS + race.widest);
    }
}

#[inline(always)]
fn describe(turn: &Turn<'_, CatchingFarmers>, history: &History, out: &mut Situation<Card>) {
    let Turn { game, view, legal, .. } = turn;
    let in_play = view.unseen() | view.trick();
    let first = (2 * usize::from(view.is_minus()) + usize::from(view.trick_len() == 0)) * CARDS;
    let is_decided = game.worth(in_play | view.hand()) == 0;
    let mut rest = distinct(*legal, in_play).bits();
    out.fill::<8>(
        Card::default(),
        #[inline(always)]
        |offers| {
            for place in 0..RANKS {
                let card = CardSet::from_bits(rest).lowest().unwrap_or_default();
                offers.offer_if(
                    (rest != 0) & (!is_decided | (place == 0)),
                    card,
                    first + card.index(),
                );
                rest &= rest.wrapping_sub(1);
            }
        },
    );
    if !out.has_choice() {
        return;
    }

    out.inputs.fill(
        #[inline(always)]
        |inputs| describe_inputs(turn, history, inputs),
    );
}

impl Features for CatchingFarmers {
    const LAYOUT: u32 = 1;
    const INPUTS: usize =
        2 * PHASE_INPUTS + OTHERS * STYLES + 2 + standings::inputs(MAX_SEATS) + STAKES * GAPS;
    const OUTPUTS: usize = 4 * CARDS;
    const NEEDS_MIXING: bool = false;

    type History = History;

    fn describe(turn: &Turn<'_, Self>, history: &History, out: &mut Situation<Card>) {
        // The levels bring faster shifts and counts of bits too.
        dispatch!(simd_level(), _simd => describe(turn, history, out));
    }

    #[inline(always)]
    fn hear(&self, history: &mut History, event: &Event) {
        match *event {
            Event::Played { seat, card } => history.note(seat, card),
            Event::TrickWon { .. } => history.lead = history.played,
            Event::RoundStarted { dealer, minus } => {
                if history.played == CARDS && history.rounds_watched < TELLING_ROUNDS {
                    history.review(self);
                }
                history.dealer = dealer;
                history.is_minus = minus;
                history.played = 0;
                history.lead = 0;
                history.voids.fill(0);
            }
            _ => {}
        }
    }

    fn retrace(&self, world: &State, _seen: &[Event]) -> Option<Past<Self>> {
        let view = self.view(world, Seat::default());
        let mut hands: Vec<_> = Seat::all(self.players()).map(|seat| world.hand(seat)).collect();
        view.plays().for_each(|(seat, card)| hands[seat.index()] |= card.into());
        Some(Past::new(view.dealer(), Deal::new(hands), view.cards_played().to_vec()))
    }

    fn finished_rounds(&self, seen: &[Event]) -> Vec<Past<Self>> {
        let finished = |events: &[Event]| {
            let Event::RoundStarted { dealer, .. } = events[0] else { return None };
            let mut hands = vec![CardSet::EMPTY; self.players()];
            let mut cards = Vec::new();
            for event in events {
                if let Event::Played { seat, card } = *event {
                    hands[seat.index()] |= card.into();
                    cards.push(card);
                }
            }
            (cards.len() == CARDS).then(|| Past::new(dealer, Deal::new(hands), cards))
        };
        let rounds = seen.chunk_by(|_, next| !matches!(next, Event::RoundStarted { .. }));
        rounds.filter_map(finished).collect()
    }
}
