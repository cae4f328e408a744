//! Golf for `net`. Slots are offered in the order of their expected gains, so that equal grids look alike.

use std::hint::select_unpredictable;

use cardlab_bots::golf::{Prospects, is_distinct};
use cardlab_bots::{Turn, dispatch, simd_level};
use cardlab_engine::golf::{Action, Card, Deal, Event, Golf, Grid, MAX_SEATS, Slot, Stage, State};
use cardlab_engine::{Game, PerSeat, Seat};
use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use crate::features::few::{FewInputs, FewOffers};
use crate::features::standings::{
    Race, THREATS, {self},
};
use crate::features::{Features, Past, Situation, centred};

const LOOKS: usize = Grid::LOOKS;
/// The face-up slots that are offered, and then the face-down ones.
const UP: usize = 2;
const DOWN: usize = 3;
const OFFERS: usize = UP + DOWN;
/// A slot that gains this much less than the best move is not offered, unless it closes.
const WIDEST_GAP: f32 = 8.0;
/// Gains count in half points.
const GAIN_REACH: usize = 20;
const GAINS: usize = 2 * GAIN_REACH + 1;
const LEAD_REACH: usize = 16;
const LEADS: usize = 2 * LEAD_REACH + 1;
/// What a card gains for the next seat, in points.
const GIFTS: usize = 14;
const DOWNS: usize = Slot::NUM + 1;
const COPIES: usize = 5;
/// The opening, a turn's start, a held card and a flip, each also in a last lap.
const MOMENTS: usize = 8;
/// The combinations of `discard` and `ending`.
const VARIANTS: usize = 4;
/// A step of the race in the last round, in points.
const STEP: f32 = 2.0;
const OFFER_INPUTS: usize = 2 * GAINS + 2 * LOOKS + 2 + GIFTS + COPIES;

// The outputs. Those of slots have one for each offer.
const DRAW: usize = 0;
const DISCARD: usize = 1;
const TAKE: usize = 2;
const KEEP: usize = TAKE + OFFERS;
const FLIP: usize = KEEP + OFFERS;

type Offers<'a> = FewOffers<'a, Action, { OFFERS + 1 }>;

/// A slot, with what the card in question is expected to gain there.
#[derive(Clone, Copy, Default)]
struct Offer {
    slot: Slot,
    gain: f32,
    /// If not, it only fills its place, which spares a branch that could not be predicted.
    is_made: bool,
}

/// The best face-up slots for `card`, and then the best face-down ones. Without a card, the
/// face-down ones by their partners' points, with a blank column first.
#[inline(always)]
fn offers(grid: Grid, card: Option<Card>, prospects: &Prospects<impl Simd>) -> [Offer; OFFERS] {
    const LANES: usize = Slot::NUM.next_power_of_two();
    // The slots are ranked in three rows: those face up, those face down, and those that are not offered.
    const LEFT_OUT: u32 = 2;
    let mut rows = [LEFT_OUT; LANES];
    let mut gains = [0.0; LANES];
    for slot in Slot::ALL {
        let is_down = grid.card(slot).is_none();
        let is_offered = is_distinct(grid, slot) & (is_down | card.is_some());
        rows[slot.index()] = select_unpredictable(is_offered, is_down.into(), LEFT_OUT);
        gains[slot.index()] = match card {
            Some(card) => prospects.gain(grid, slot, card),
            None => grid.card(slot.partner()).map_or(11.0, |partner| partner.points() as f32),
        };
    }
    let mut ranks = [0; LANES];
    for other in 0..Slot::NUM {
        for own in 0..LANES {
            let is_ahead =
                (gains[other] > gains[own]) | ((gains[other] == gains[own]) & (other < own));
            ranks[own] += u32::from(is_ahead & (rows[other] == rows[own]));
        }
    }
    let mut ranked = [[Offer::default(); LANES]; 4];
    for slot in Slot::ALL {
        let place =
            &mut ranked[rows[slot.index()] as usize % 4][ranks[slot.index()] as usize % LANES];
        *place = Offer { slot, gain: gains[slot.index()], is_made: true };
    }
    std::array::from_fn(|place| if place < UP { ranked[0][place] } else { ranked[1][place - UP] })
}

#[inline(always)]
fn rounded(points: f32) -> i32 {
    (points + 0.5f32.copysign(points)) as i32
}

/// One decision, from the deciding seat.
struct Outlook<'a, S> {
    turn: &'a Turn<'a, Golf>,
    prospects: Prospects<S>,
    grid: Grid,
    /// The card that may go into a slot.
    card: Option<Card>,
    /// What drawing or discarding is expected to gain.
    par: f32,
    offers: [Offer; OFFERS],
}

impl<'a, S: Simd> Outlook<'a, S> {
    #[inline(always)]
    fn new(simd: S, turn: &'a Turn<'a, Golf>) -> Self {
        let view = &turn.view;
        let prospects = Prospects::of(simd, view);
        let grid = view.own_grid();
        let is_start = view.stage() == Stage::Start;
        let card = view.held().or(is_start.then(|| view.top()));
        let par = if is_start { prospects.gain_of_drawing(grid) } else { 0.0 };
        let mut offers = offers(grid, card, &prospects);
        if card.is_some() {
            // An offer that is not made gains 0, and so no more than par.
            let best = par.max(offers[0].gain).max(offers[UP].gain);
            for (place, offer) in offers.iter_mut().enumerate() {
                let closes = (place >= UP) & (grid.face_down() == 1);
                // To replace a face-up card at a loss brings no card up either.
                let least =
                    if place < UP { (best - WIDEST_GAP).max(-1.0) } else { best - WIDEST_GAP };
                offer.is_made &= (offer.gain >= least) | closes;
            }
        }
        Self { turn, prospects, grid, card, par, offers }
    }

    #[inline(always)]
    fn offer(&self, out: &mut Offers<'_>) {
        match self.turn.view.stage() {
            Stage::Start => {
                out.offer(Action::Draw, DRAW);
                self.offer_slots(Action::Take, TAKE, out);
            }
            Stage::Drawn => {
                out.offer(Action::Discard, DISCARD);
                self.offer_slots(Action::Keep, KEEP, out);
            }
            _ => self.offer_slots(Action::Flip, FLIP, out),
        }
    }

    #[inline(always)]
    fn offer_slots(&self, action: impl Fn(Slot) -> Action, first: usize, out: &mut Offers<'_>) {
        for (place, offer) in self.offers.iter().enumerate() {
            out.offer_if(offer.is_made, action(offer.slot), first + place);
        }
    }

    #[inline(always)]
    fn describe(&self, inputs: &mut FewInputs<'_>) {
        self.describe_offers(inputs);
        self.describe_table(inputs);
    }

    #[inline(always)]
    fn describe_offers(&self, inputs: &mut FewInputs<'_>) {
        const BACK: usize = LOOKS - 1;
        let Turn { game, view, seat, .. } = self.turn;
        // By a card's look: what it would gain for the next seat, if it were discarded.
        let gains = self.prospects.best_gains(view.grid(seat.left(view.players())));
        let gifts = (gains + 0.5).to_int::<i32x16<S>>().min(GIFTS as i32 - 2).to_array();
        let gift =
            |look: usize| select_unpredictable(look == BACK, GIFTS - 1, gifts[look] as usize);
        // By a card's look: how many more may be drawn, as if from one pack.
        let pool = view.draw_pool().to_array();
        let halves = game.pack().of(Card::default()) > 4;
        let copies =
            |look: usize| usize::from(if halves { pool[look].div_ceil(2) } else { pool[look] });

        let is_held = usize::from(view.held().is_some());
        let card = self.card.map_or(BACK, Card::index);
        for (place, &Offer { slot, gain, is_made }) in self.offers.iter().enumerate() {
            let own = if place < UP { self.grid.look(slot) } else { BACK };
            let partner = self.grid.look(slot.partner());
            let gain = if card == BACK { 0 } else { rounded(2.0 * (gain - self.par)) };
            inputs.one_of_if(is_made, 2 * GAINS, is_held * GAINS + centred(gain, GAIN_REACH));
            inputs.one_of_if(is_made, LOOKS, own);
            inputs.one_of_if(is_made, LOOKS, partner);
            inputs.one_of_if(is_made, 2, usize::from((partner != BACK) & (partner == card)));
            inputs.one_of_if(is_made, GIFTS, gift(own));
            inputs.one_of_if(is_made, COPIES, copies(partner));
        }
        inputs.one_of(2 * LOOKS, is_held * LOOKS + card);
        inputs.one_of(COPIES, copies(card));
        inputs.one_of(GIFTS, gift(view.held().map_or(BACK, Card::index)));
        inputs.one_of(GAIN_REACH, (rounded(2.0 * self.par) as usize).min(GAIN_REACH - 1));
        let columns = inputs.group(LOOKS * LOOKS);
        for slot in Slot::UPPER {
            let (one, other) = (self.grid.look(slot), self.grid.look(slot.partner()));
            inputs.set(columns, one.min(other) * LOOKS + one.max(other));
        }
    }

    #[inline(always)]
    fn describe_table(&self, inputs: &mut FewInputs<'_>) {
        let Turn { game, view, seat, .. } = self.turn;
        let players = view.players();
        let mut scores = PerSeat::new(players);
        for owner in Seat::all(players) {
            scores[owner] = self.prospects.score(view.grid(owner));
        }
        let race = Race::new(self.turn, STEP, |_, owner| scores[owner]);
        let mut nearest = Slot::NUM;
        let mut best = f32::MAX;
        for step in 1..players {
            let owner = seat.ahead(step, players);
            let down = view.grid(owner).face_down();
            nearest = nearest.min(down);
            best = best.min(scores[owner]);
            inputs.one_of(DOWNS * THREATS, down * THREATS + race.threat(step));
            inputs
                .one_of(LEADS, centred(rounded((scores[owner] - scores[*seat]) / 2.0), LEAD_REACH));
        }
        inputs.group((MAX_SEATS - players) * (DOWNS * THREATS + LEADS));

        let down = self.grid.face_down();
        let mean = (scores.iter().sum::<f32>() - scores[*seat]) / (players - 1) as f32;
        // As they would stand if the card went into the best face-down slot.
        let Offer { gain, is_made, .. } = self.offers[UP];
        let own = scores[*seat] - select_unpredictable(is_made & self.card.is_some(), gain, 0.0);
        for others in [mean, best] {
            inputs.one_of(DOWNS * LEADS, down * LEADS + centred(rounded(others - own), LEAD_REACH));
        }
        let variant =
            2 * usize::from(game.flips_after_discard()) + usize::from(game.has_last_lap());
        let moment = 2 * view.stage() as usize + usize::from(view.closer().is_some());
        inputs.one_of(VARIANTS * DOWNS * DOWNS, (variant * DOWNS + down) * DOWNS + nearest);
        inputs.one_of(VARIANTS * MOMENTS, variant * MOMENTS + moment);
        inputs.one_of(MAX_SEATS * VARIANTS, (players - 1) * VARIANTS + variant);
        race.describe(MAX_SEATS, inputs);
    }
}

impl Features for Golf {
    const LAYOUT: u32 = 1;
    const INPUTS: usize = OFFERS * OFFER_INPUTS
        + 2 * LOOKS
        + COPIES
        + GIFTS
        + GAIN_REACH
        + LOOKS * LOOKS
        + (MAX_SEATS - 1) * (DOWNS * THREATS + LEADS)
        + 2 * DOWNS * LEADS
        + VARIANTS * (DOWNS * DOWNS + MOMENTS + MAX_SEATS)
        + standings::inputs(MAX_SEATS);
    const OUTPUTS: usize = FLIP + OFFERS;
    const NEEDS_MIXING: bool = false;
    const PLAY_TELLS: bool = false;

    type History = ();

    fn describe(turn: &Turn<'_, Self>, (): &(), out: &mut Situation<Action>) {
        dispatch!(simd_level(), simd => {
            let outlook = Outlook::new(simd, turn);
            out.fill(Action::Draw, #[inline(always)] |offers| outlook.offer(offers));
            if out.has_choice() {
                out.inputs.fill(#[inline(always)] |inputs| outlook.describe(inputs));
            }
        });
    }

    /// Every card that was replaced has been shown, so a world leaves one deal.
    fn retrace(&self, world: &State, seen: &[Event]) -> Option<Past<Self>> {
        let start = seen.iter().rposition(|event| matches!(event, Event::RoundStarted { .. }))?;
        let mut grids: Vec<_> = Seat::all(self.players()).map(|seat| world.grid(seat)).collect();
        let mut drawn = Vec::from_iter(world.held());
        let mut actions = Vec::new();
        for event in seen[start..].iter().rev() {
            match *event {
                Event::Took { seat, slot, replaced, .. } => {
                    grids[seat.index()][slot.index()] = replaced;
                    actions.push(Action::Take(slot));
                }
                Event::Kept { seat, slot, card, replaced } => {
                    grids[seat.index()][slot.index()] = replaced;
                    drawn.push(card);
                    actions.push(Action::Keep(slot));
                }
                Event::Discarded { card, .. } => {
                    drawn.push(card);
                    actions.push(Action::Discard);
                }
                Event::TurnedUp { card } => drawn.push(card),
                Event::Drew { .. } => actions.push(Action::Draw),
                Event::Flipped { slot, .. } => actions.push(Action::Flip(slot)),
                _ => {}
            }
        }
        drawn.reverse();
        actions.reverse();
        let starter = self.view(world, Seat::default()).starter();
        Some(Past::new(starter, Deal::new(grids, drawn), actions))
    }
}
