//! Beaver Gang for `net`. Each display is sorted by what its cards seem to be, so that equal
//! displays look alike.

mod clues;
mod past;

use cardlab_bots::Turn;
use cardlab_engine::beaver_gang::{
    Action, BeaverGang, Card, Event, MAX_SEATS, Place, Slot, Stage, State, View,
};
use cardlab_engine::{Actions, Seat};

use self::clues::{CODES, HASTES, History, MEAN, POINT, Style};
use crate::features::standings::{
    GAPS, Race, STAGES, THREATS, {self},
};
use crate::features::{Features, Inputs, Past, Situation, centred};

/// The numbers, and all specials as one.
const FACES: usize = 11;
/// A card is a face, which its owner knows or not, or else a clue.
const LOOKS: usize = 2 * FACES + CODES;
const SUMS: usize = 28;
const LEAD_REACH: usize = 14;
const LEADS: usize = 2 * LEAD_REACH + 1;
const PASSES: usize = 4;
const LAPS: usize = 8;
/// What the seat decides about: a top discard, a held card at each of three stages, or a knock.
const CHOICES: usize = 4 * Card::KINDS + 1;
/// The inputs about one seat.
const SEAT_INPUTS: usize = Slot::NUM * LOOKS + SUMS + PASSES * THREATS + Style::NUM * HASTES;
/// The lowest cards of a seat for which an exchange is offered.
const TARGETS: usize = 2;
/// No higher discard is worth taking.
const HIGHEST_TAKE: usize = 6;
/// A step of the race in the last round, in points.
const STEP: f32 = 1.5;

// The outputs. Those that give up a card have one for the worst seen and one for the worst unseen.
const DRAW: usize = 0;
const DISCARD: usize = 1;
const PEEK: usize = 2;
const KNOCK: usize = 3;
const PASS: usize = 4;
const TAKE: usize = 5;
const KEEP: usize = 7;
const EXCHANGE: usize = 9;

/// What the deciding seat makes of one card. Guesses sort by their estimates.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Guess(u32);

impl Guess {
    #[inline]
    fn new(estimate: i32, look: usize, slot: Slot) -> Self {
        Self((estimate as u32) << 16 | (look as u32) << 8 | slot.index() as u32)
    }

    /// In quarter points.
    #[inline]
    fn estimate(self) -> i32 {
        (self.0 >> 16) as i32
    }

    #[inline]
    fn look(self) -> usize {
        usize::from((self.0 >> 8) as u8)
    }

    #[inline]
    fn slot(self) -> Slot {
        Slot::ALL[self.0 as usize % Slot::NUM]
    }

    #[inline]
    fn is_seen(self) -> bool {
        self.look() < 2 * FACES
    }
}

/// A seat's cards, the lowest first.
type Display = [Guess; Slot::NUM];

#[inline]
fn face(card: Card) -> usize {
    card.index().min(FACES - 1)
}

#[inline]
fn display(view: &View, history: &History, owner: Seat) -> Display {
    let mut guesses = Slot::ALL.map(|slot| {
        let clue = history.clues[Place::new(owner, slot)];
        match view.card(owner, slot) {
            Some(card) => {
                let estimate = card.number().map_or(MEAN, |number| POINT * i32::from(number));
                let look = 2 * face(card) + usize::from(view.has_seen(owner, owner, slot));
                Guess::new(estimate, look, slot)
            }
            None => Guess::new(clue.estimate(), 2 * FACES + clue.code(owner), slot),
        }
    });
    // A sorting network has no branch to mispredict.
    for (low, high) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
        let (a, b) = (guesses[low], guesses[high]);
        guesses[low] = Guess(a.0.min(b.0));
        guesses[high] = Guess(a.0.max(b.0));
    }
    guesses
}

fn sum(display: &Display) -> i32 {
    display.iter().map(|guess| guess.estimate()).sum()
}

fn points(quarters: i32) -> i32 {
    (quarters + POINT / 2).div_euclid(POINT)
}

/// The table as the deciding seat sees it. Seats count from that one.
struct Outlook {
    displays: [Display; MAX_SEATS],
    /// Its worst seen card, and its worst unseen one.
    worst: [Option<Guess>; 2],
    /// How far it seems ahead of the others' mean, and of the best of them.
    lead: i32,
    least_lead: i32,
    /// How the game would stand if the round ended now.
    race: Race,
}

impl Outlook {
    #[inline]
    fn new(turn: &Turn<'_, BeaverGang>, history: &History) -> Self {
        let view = &turn.view;
        let players = view.players();
        let mut displays = [Display::default(); MAX_SEATS];
        for (step, guesses) in displays[..players].iter_mut().enumerate() {
            *guesses = display(view, history, view.seat().ahead(step, players));
        }
        let own = sum(&displays[0]);
        let others = displays[1..players].iter().map(sum);
        let seeming = |seat: Seat| sum(&displays[seat.distance_from(turn.seat, players)]);
        Self {
            race: Race::new(turn, STEP, |seat| seeming(seat) as f32 / POINT as f32),
            worst: [true, false]
                .map(|seen| displays[0].into_iter().rfind(|guess| guess.is_seen() == seen)),
            lead: others.clone().sum::<i32>() / (players as i32 - 1) - own,
            least_lead: others.min().unwrap_or(own) - own,
            displays,
        }
    }

    /// The own cards that are worth giving up for one of this `estimate`, with their outputs.
    fn burdens(&self, estimate: i32) -> impl Iterator<Item = (usize, Slot)> {
        let least = (self.displays[0][Slot::NUM - 1].estimate() - 3 * POINT).max(estimate);
        let worst = self.worst.into_iter().enumerate();
        worst.filter_map(move |(index, guess)| {
            Some((index, guess.filter(|guess| guess.estimate() >= least)?.slot()))
        })
    }

    fn offer(&self, turn: &Turn<'_, BeaverGang>, out: &mut Situation<Action>) {
        let view = &turn.view;
        let is_forced = !turn.legal.contains(Action::Discard);
        let worth = |card: Card| POINT * card.index() as i32;
        match view.held() {
            None if view.stage() == Stage::End => {
                out.offer(Action::Pass, PASS);
                if self.lead > -3 * POINT || self.race.is_leading() {
                    out.offer(Action::Knock, KNOCK);
                }
            }
            None => {
                out.offer(Action::Draw, DRAW);
                for (index, slot) in self.burdens(worth(view.top()) + 1) {
                    out.offer(Action::Take(slot), TAKE + index);
                }
            }
            Some(Card::PEEK) => {
                let unseen = self.worst[1].map(|guess| guess.slot());
                out.offer(Action::Peek(unseen.unwrap_or_default()), PEEK);
                // Only discarding a first card brings another.
                if view.stage() != Stage::First {
                    return;
                }
            }
            Some(Card::EXCHANGE) => {
                for (index, slot) in self.burdens(0) {
                    for step in 1..view.players() {
                        let other = turn.seat.ahead(step, view.players());
                        let [lowest, next, ..] = self.displays[step];
                        let first = EXCHANGE + (2 * (step - 1) + index) * TARGETS;
                        out.offer(Action::Exchange(slot, other, lowest.slot()), first);
                        if next.look() != lowest.look()
                            && next.estimate() <= lowest.estimate() + 2 * POINT
                        {
                            out.offer(Action::Exchange(slot, other, next.slot()), first + 1);
                        }
                    }
                }
            }
            Some(card) => {
                let least = if is_forced { 0 } else { worth(card) - 2 * POINT };
                self.burdens(least)
                    .for_each(|(index, slot)| out.offer(Action::Keep(slot), KEEP + index));
            }
        }
        if !is_forced {
            out.offer(Action::Discard, DISCARD);
        }
    }
}

/// The cards that the seat has not seen: their numbers' mean, and how many are `exchange`.
fn describe_unseen(game: &BeaverGang, view: &View, inputs: &mut Inputs) {
    let mut unseen = game.pack().without(view.buried());
    let seen = Place::all(view.players()).filter_map(|place| view.card(place.owner, place.slot));
    seen.chain(view.held()).chain([view.top()]).for_each(|card| _ = unseen.remove(card));
    let numbers = || Card::all().take(10);
    let count: usize = numbers().map(|card| unseen.of(card)).sum();
    let total: usize = numbers().map(|card| card.index() * unseen.of(card)).sum();
    inputs.one_of(9, centred((POINT as usize * total / count.max(1)) as i32 - MEAN, 4));
    inputs.one_of(8, (32 * unseen.of(Card::EXCHANGE) / unseen.len().max(1)).min(7));
}

impl Features for BeaverGang {
    const LAYOUT: u32 = 1;
    const INPUTS: usize = MAX_SEATS * SEAT_INPUTS
        + Slot::NUM * (MAX_SEATS + 5)
        + CHOICES
        + 2 * Card::KINDS * (FACES + 1)
        + (FACES + 1)
        + (CODES + 1)
        + 4 * LEADS
        + FACES
        + (MAX_SEATS - 1) * (MAX_SEATS + LAPS)
        + 2
        + Style::NUM
        + 17
        + standings::inputs(MAX_SEATS)
        + 2 * STAGES * GAPS;
    const OUTPUTS: usize = EXCHANGE + 2 * (MAX_SEATS - 1) * TARGETS;
    const NEEDS_MIXING: bool = false;

    type History = History;

    fn describe(turn: &Turn<'_, Self>, history: &History, out: &mut Situation<Action>) {
        let Turn { game, view, seat, .. } = turn;
        let players = view.players();
        let is_top_useless = view.stage() == Stage::Start && view.top().index() > HIGHEST_TAKE;
        if is_top_useless || view.held() == Some(Card::DRAW_TWICE) {
            return out.offer(Action::Draw, DRAW);
        }
        let outlook = Outlook::new(turn, history);
        outlook.offer(turn, out);
        if !out.has_choice() {
            return;
        }

        let inputs = &mut out.inputs;
        for (step, display) in outlook.displays[..players].iter().enumerate() {
            let owner = seat.ahead(step, players).index();
            display.iter().for_each(|guess| inputs.one_of(LOOKS, guess.look()));
            inputs.one_of(SUMS, (points(sum(display)) as usize).min(SUMS - 1));
            let passes = usize::from(history.passes[owner]).min(PASSES - 1);
            let threat = if step == 0 { 0 } else { outlook.race.threat(step) };
            inputs.one_of(PASSES * THREATS, passes * THREATS + threat);
            let style = history.styles[owner] as usize;
            inputs.one_of(Style::NUM * HASTES, style * HASTES + usize::from(history.hastes[owner]));
        }
        inputs.group((MAX_SEATS - players) * SEAT_INPUTS);
        // How its own cards look to the others, who may exchange for them.
        for guess in outlook.displays[0] {
            let witnesses = Seat::all(players)
                .filter(|&other| other != *seat && view.has_seen(other, *seat, guess.slot()));
            let estimate = history.clues[Place::new(*seat, guess.slot())].estimate();
            let look = match witnesses.count() {
                0 => (estimate / POINT).min(5) as usize,
                count => 5 + count * (MAX_SEATS - 1) / (players - 1),
            };
            inputs.one_of(MAX_SEATS + 5, look);
        }

        let is_end = view.stage() == Stage::End;
        let card = view.held().unwrap_or(view.top()).index();
        inputs.one_of(CHOICES, view.stage() as usize * Card::KINDS + if is_end { 0 } else { card });
        let [seen, unseen] = outlook.worst;
        let worst_face = seen.map_or(FACES, |guess| guess.look() / 2);
        let mut swaps = inputs.group(2 * Card::KINDS * (FACES + 1));
        if !is_end {
            swaps.set((2 * card + usize::from(view.held().is_some())) * (FACES + 1) + worst_face);
        }
        inputs.one_of(FACES + 1, worst_face);
        inputs.one_of(CODES + 1, unseen.map_or(CODES, |guess| guess.look() - 2 * FACES));
        for lead in [outlook.lead, outlook.least_lead] {
            inputs
                .one_of(2 * LEADS, usize::from(is_end) * LEADS + centred(points(lead), LEAD_REACH));
        }
        let on_offer =
            outlook.displays[1..players].iter().map(|display| display[0].estimate()).min();
        inputs.one_of(FACES, (on_offer.unwrap_or(0) as usize / 2).min(FACES - 1));

        let mut clock = inputs.group((MAX_SEATS - 1) * (MAX_SEATS + LAPS));
        let row = (players - 2) * (MAX_SEATS + LAPS);
        clock.set(row + view.knocker().map_or(0, |knocker| knocker.distance_from(*seat, players)));
        clock.set(row + MAX_SEATS + (2 * view.turns() / players).min(LAPS - 1));
        inputs.one_of(2, game.may_discard_second().into());
        let boldest =
            (1..players).map(|step| history.styles[seat.ahead(step, players).index()]).max();
        inputs.one_of(Style::NUM, boldest.unwrap_or_default() as usize);
        describe_unseen(game, view, inputs);
        outlook.race.describe(MAX_SEATS, inputs);
        // A knock turns on how the game would stand, and other choices on how it stood.
        let race = if is_end { outlook.race } else { Race::new(turn, STEP, |_| 0.0) };
        inputs.one_of(
            2 * STAGES * GAPS,
            (2 * race.stage() + usize::from(is_end)) * GAPS + race.widest,
        );
    }

    #[inline]
    fn hear(&self, history: &mut History, event: &Event) {
        history.hear(self, event);
    }

    fn retrace(&self, world: &State, seen: &[Event]) -> Option<Past<Self>> {
        past::retrace(self, world, seen)
    }

    fn finished_rounds(&self, seen: &[Event]) -> Vec<Past<Self>> {
        past::finished_rounds(self, seen)
    }
}
