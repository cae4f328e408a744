//! Beaver Gang for `net`. Each display is sorted by what its cards seem to be, so that equal
//! displays look alike.

mod clues;
mod displays;
mod past;

use std::hint::select_unpredictable;

use cardlab_bots::{Turn, dispatch, simd_level};
use cardlab_engine::Actions;
use cardlab_engine::beaver_gang::{
    Action, BeaverGang, Card, Event, MAX_SEATS, Place, Slot, Stage, State, View,
};

use self::clues::{CODES, HASTES, History, MEAN, POINT, Style};
use self::displays::{Display, FACES, Guess, LOOKS};
use crate::features::few::{FewInputs, FewOffers};
use crate::features::standings::{
    GAPS, Race, STAGES, THREATS, {self},
};
use crate::features::{Features, Past, Situation, centred};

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

type Offers<'a> = FewOffers<'a, Action, { 2 * (MAX_SEATS - 1) * TARGETS + 1 }>;

#[inline(always)]
fn points(quarters: i32) -> i32 {
    (quarters + POINT / 2).div_euclid(POINT)
}

/// The deciding seat's own cards, which settle most of its candidates.
struct Own {
    display: Display,
    /// Its worst seen card, and its worst unseen one.
    worst: [Guess; 2],
}

impl Own {
    /// Whether the worst card at `index` is worth giving up for one of this `estimate`.
    #[inline(always)]
    fn is_burden(&self, index: usize, estimate: i32) -> bool {
        let highest = self.display.guesses[Slot::NUM - 1].estimate();
        self.worst[index].estimate() >= (highest - 3 * POINT).max(estimate)
    }

    /// Offers to put a card of this `estimate` in the place of each burden.
    #[inline(always)]
    fn offer_burdens(
        &self,
        estimate: i32,
        action: impl Fn(Slot) -> Action,
        first: usize,
        out: &mut Offers<'_>,
    ) {
        for index in 0..self.worst.len() {
            out.offer_if(
                self.is_burden(index, estimate),
                action(self.worst[index].slot()),
                first + index,
            );
        }
    }

    /// Offers the candidates at a turn's start, and those of a card other than `exchange`.
    #[inline(always)]
    fn offer(&self, turn: &Turn<'_, BeaverGang>, out: &mut Offers<'_>) {
        let view = &turn.view;
        let worth = |card: Card| POINT * card.index() as i32;
        let Some(card) = view.held() else {
            out.offer(Action::Draw, DRAW);
            return self.offer_burdens(worth(view.top()) + 1, Action::Take, TAKE, out);
        };
        let mut may_discard = turn.legal.contains(Action::Discard);
        if card == Card::PEEK {
            out.offer(Action::Peek(self.worst[1].slot()), PEEK);
            // Only discarding a first card brings another.
            may_discard = view.stage() == Stage::First;
        } else {
            let least = if may_discard { worth(card) - 2 * POINT } else { 0 };
            self.offer_burdens(least, Action::Keep, KEEP, out);
        }
        out.offer_if(may_discard, Action::Discard, DISCARD);
    }
}

/// The table as the deciding seat sees it. Seats count from that one.
struct Outlook {
    displays: [Display; MAX_SEATS],
    /// How far it seems ahead of the others' mean, and of the best of them.
    lead: i32,
    least_lead: i32,
    /// The lowest estimate of another seat's card.
    lowest: i32,
    /// How the game would stand if the round ended now.
    race: Race,
}

impl Outlook {
    #[inline(always)]
    fn new(turn: &Turn<'_, BeaverGang>, history: &History, own: &Display) -> Self {
        let players = turn.view.players();
        let mut displays = [*own; MAX_SEATS];
        let mut total = 0;
        let mut least = i32::MAX;
        let mut lowest = i32::MAX;
        for (display, step) in displays[1..].iter_mut().zip(1..players) {
            *display = Display::of(&turn.view, history, turn.seat.ahead(step, players));
            total += display.sum;
            least = least.min(display.sum);
            lowest = lowest.min(display.guesses[0].estimate());
        }
        Self {
            race: Race::new(turn, STEP, |step, _| displays[step].sum as f32 / POINT as f32),
            lead: total / (players as i32 - 1) - own.sum,
            least_lead: least - own.sum,
            lowest,
            displays,
        }
    }

    #[inline(always)]
    fn offer_knock(&self, out: &mut Offers<'_>) {
        out.offer(Action::Pass, PASS);
        out.offer_if((self.lead > -3 * POINT) | self.race.is_leading(), Action::Knock, KNOCK);
    }

    #[inline(always)]
    fn offer_exchanges(&self, turn: &Turn<'_, BeaverGang>, own: &Own, out: &mut Offers<'_>) {
        let players = turn.view.players();
        for index in (0..own.worst.len()).filter(|&index| own.is_burden(index, 0)) {
            for step in 1..players {
                let exchange = |guess: Guess| {
                    Action::Exchange(
                        own.worst[index].slot(),
                        turn.seat.ahead(step, players),
                        guess.slot(),
                    )
                };
                let [lowest, next, ..] = self.displays[step].guesses;
                let first = EXCHANGE + (2 * (step - 1) + index) * TARGETS;
                let is_rival = (next.look() != lowest.look())
                    & (next.estimate() <= lowest.estimate() + 2 * POINT);
                out.offer(exchange(lowest), first);
                out.offer_if(is_rival, exchange(next), first + 1);
            }
        }
        out.offer_if(turn.legal.contains(Action::Discard), Action::Discard, DISCARD);
    }

    #[inline(always)]
    fn describe_seats(
        &self,
        turn: &Turn<'_, BeaverGang>,
        history: &History,
        inputs: &mut FewInputs<'_>,
    ) {
        let players = turn.view.players();
        for (step, display) in self.displays.iter().enumerate().take(players) {
            let owner = turn.seat.ahead(step, players).index();
            let passes = usize::from(history.passes[owner]).min(PASSES - 1);
            let threat = if step == 0 { 0 } else { self.race.threat(step) };
            let style = history.styles[owner] as usize;
            for guess in display.guesses {
                inputs.one_of(LOOKS, guess.look());
            }
            inputs.one_of(SUMS, (points(display.sum) as usize).min(SUMS - 1));
            inputs.one_of(PASSES * THREATS, passes * THREATS + threat);
            inputs.one_of(Style::NUM * HASTES, style * HASTES + usize::from(history.hastes[owner]));
        }
        inputs.group((MAX_SEATS - players) * SEAT_INPUTS);
        // How its own cards look to the others, who may exchange for them.
        for guess in self.displays[0].guesses {
            let witnesses =
                turn.view.witnesses(turn.seat, guess.slot()) & !(1 << turn.seat.index());
            let estimate = history.clues[Place::new(turn.seat, guess.slot())].estimate();
            let if_seen =
                5 + witnesses.count_ones() * (MAX_SEATS as u32 - 1) / (players as u32 - 1);
            let look = select_unpredictable(
                witnesses == 0,
                (estimate / POINT).min(5) as usize,
                if_seen as usize,
            );
            inputs.one_of(MAX_SEATS + 5, look);
        }
    }
}

/// The cards that the seat has not seen: their numbers' mean, and how many are `exchange`.
#[inline(always)]
fn describe_unseen(game: &BeaverGang, view: &View, inputs: &mut FewInputs<'_>) {
    let mut unseen = game.pack().without(view.buried()).without(view.cards_seen());
    unseen.remove(view.top());
    if let Some(held) = view.held() {
        unseen.remove(held);
    }
    let (total, count) = unseen.numbers();
    inputs.one_of(9, centred(POINT * total as i32 / count.max(1) as i32 - MEAN, 4));
    inputs.one_of(8, (32 * unseen.of(Card::EXCHANGE) / unseen.len().max(1)).min(7));
}

#[inline(always)]
fn describe_inputs(
    turn: &Turn<'_, BeaverGang>,
    history: &History,
    own: &Own,
    outlook: &Outlook,
    inputs: &mut FewInputs<'_>,
) {
    let Turn { game, view, seat, .. } = turn;
    let players = view.players();
    let is_end = view.stage() == Stage::End;
    outlook.describe_seats(turn, history, inputs);
    let card = view.held().unwrap_or(view.top()).index();
    let [seen, unseen] = own.worst;
    let worst_face = seen.look_or(2 * FACES) / 2;
    let swap = (2 * card + usize::from(view.held().is_some())) * (FACES + 1) + worst_face;
    let lead = |lead| usize::from(is_end) * LEADS + centred(points(lead), LEAD_REACH);
    inputs.one_of(CHOICES, view.stage() as usize * Card::KINDS + if is_end { 0 } else { card });
    inputs.one_of_if(!is_end, 2 * Card::KINDS * (FACES + 1), swap);
    inputs.one_of(FACES + 1, worst_face);
    inputs.one_of(CODES + 1, unseen.look_or(LOOKS) - 2 * FACES);
    inputs.one_of(2 * LEADS, lead(outlook.lead));
    inputs.one_of(2 * LEADS, lead(outlook.least_lead));
    inputs.one_of(FACES, (outlook.lowest as usize / 2).min(FACES - 1));

    let clock = inputs.group((MAX_SEATS - 1) * (MAX_SEATS + LAPS));
    let row = (players - 2) * (MAX_SEATS + LAPS);
    inputs.set(
        clock,
        row + view.knocker().map_or(0, |knocker| knocker.distance_from(*seat, players)),
    );
    inputs.set(clock, row + MAX_SEATS + (2 * view.turns() / players).min(LAPS - 1));
    let mut boldest = Style::default();
    for step in 1..players {
        boldest = boldest.max(history.styles[seat.ahead(step, players).index()]);
    }
    inputs.one_of(2, game.may_discard_second().into());
    inputs.one_of(Style::NUM, boldest as usize);
    describe_unseen(game, view, inputs);
    outlook.race.describe(MAX_SEATS, inputs);
    // A knock turns on how the game would stand, and other choices on how it stood.
    let race = if is_end { &outlook.race } else { &Race::new(turn, STEP, |_, _| 0.0) };
    inputs.one_of(2 * STAGES * GAPS, (2 * race.stage() + usize::from(is_end)) * GAPS + race.widest);
}

#[inline(always)]
fn describe(turn: &Turn<'_, BeaverGang>, history: &History, out: &mut Situation<Action>) {
    let Turn { view, seat, .. } = turn;
    let is_top_useless = view.stage() == Stage::Start && view.top().index() > HIGHEST_TAKE;
    if is_top_useless || view.held() == Some(Card::DRAW_TWICE) {
        return out.offer(Action::Draw, DRAW);
    }
    let display = Display::of(view, history, *seat);
    let own = Own { display, worst: display.worst() };
    let is_end = view.stage() == Stage::End;
    let is_exchange = view.held() == Some(Card::EXCHANGE);
    if !is_end && !is_exchange {
        out.fill(
            Action::Draw,
            #[inline(always)]
            |offers| own.offer(turn, offers),
        );
        if !out.has_choice() {
            return;
        }
    }
    let outlook = Outlook::new(turn, history, &display);
    if is_end {
        out.fill(
            Action::Draw,
            #[inline(always)]
            |offers| outlook.offer_knock(offers),
        );
    } else if is_exchange {
        out.fill(
            Action::Draw,
            #[inline(always)]
            |offers| outlook.offer_exchanges(turn, &own, offers),
        );
    }
    if !out.has_choice() {
        return;
    }

    out.inputs.fill(
        #[inline(always)]
        |inputs| describe_inputs(turn, history, &own, &outlook, inputs),
    );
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
        // The levels bring faster shifts and counts of bits too.
        dispatch!(simd_level(), _simd => describe(turn, history, out));
    }

    #[inline(always)]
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
