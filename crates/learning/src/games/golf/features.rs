//! Golf for `net`. Slots are offered in the order of their expected gains, so that equal grids look alike.

use cardlab_bots::Turn;
use cardlab_bots::golf::Prospects;
use cardlab_engine::golf::{Action, Card, Deal, Event, Golf, Grid, MAX_SEATS, Slot, Stage, State};
use cardlab_engine::{Game, PerSeat, Seat};

use crate::features::standings::{
    Race, THREATS, {self},
};
use crate::features::{Features, Inputs, Past, Situation, centred};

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

/// A slot, with what the card in question is expected to gain there.
type Offer = Option<(Slot, f32)>;

/// The best face-up slots for `card`, and then the best face-down ones. Without a card, the
/// face-down ones by their partners' points, with a blank column first.
fn offers(grid: Grid, card: Option<Card>, prospects: &Prospects) -> [Offer; OFFERS] {
    let mut offers = [None; OFFERS];
    for slot in Prospects::distinct_slots(grid) {
        let row = if grid.card(slot).is_some() { &mut offers[..UP] } else { &mut offers[UP..] };
        let for_a_flip =
            || grid.card(slot.partner()).map_or(11.0, |partner| partner.points() as f32);
        let gain = card.map_or_else(for_a_flip, |card| prospects.gain(grid, slot, card));
        if let Some(place) =
            row.iter().position(|other: &Offer| other.is_none_or(|other| gain > other.1))
        {
            row[place..].rotate_right(1);
            row[place] = Some((slot, gain));
        }
    }
    if card.is_none() {
        offers[..UP].fill(None);
    }
    offers
}

fn rounded(points: f32) -> i32 {
    (points + 0.5f32.copysign(points)) as i32
}

/// One decision, from the deciding seat.
struct Outlook<'a> {
    turn: &'a Turn<'a, Golf>,
    prospects: Prospects,
    grid: Grid,
    /// The card that may go into a slot.
    card: Option<Card>,
    /// What drawing or discarding is expected to gain.
    par: f32,
    offers: [Offer; OFFERS],
}

impl<'a> Outlook<'a> {
    fn new(turn: &'a Turn<'a, Golf>) -> Self {
        let view = &turn.view;
        let prospects = Prospects::of(view);
        let grid = view.grid(turn.seat);
        let is_start = view.stage() == Stage::Start;
        let card = view.held().or(is_start.then(|| view.top()));
        let par = if is_start { prospects.gain_of_drawing(grid) } else { 0.0 };
        let mut offers = offers(grid, card, &prospects);
        let best = offers.iter().flatten().fold(par, |best, offer| best.max(offer.1));
        for (place, offer) in offers.iter_mut().enumerate().filter(|_| card.is_some()) {
            let closes = place >= UP && grid.face_down() == 1;
            // To replace a face-up card at a loss brings no card up either.
            let least = if place < UP { (best - WIDEST_GAP).max(-1.0) } else { best - WIDEST_GAP };
            offer.take_if(|(_, gain)| *gain < least && !closes);
        }
        Self { turn, prospects, grid, card, par, offers }
    }

    fn offer(&self, out: &mut Situation<Action>) {
        let (action, first): (fn(Slot) -> Action, _) = match self.turn.view.stage() {
            Stage::Start => {
                out.offer(Action::Draw, DRAW);
                (Action::Take, TAKE)
            }
            Stage::Drawn => {
                out.offer(Action::Discard, DISCARD);
                (Action::Keep, KEEP)
            }
            _ => (Action::Flip, FLIP),
        };
        for (place, offer) in self.offers.iter().enumerate() {
            offer.iter().for_each(|&(slot, _)| out.offer(action(slot), first + place));
        }
    }

    /// What `card` would gain for the next seat, if it were discarded.
    fn gift(&self, card: Option<Card>) -> usize {
        let view = &self.turn.view;
        let next = view.grid(self.turn.seat.left(view.players()));
        let gain =
            |card| rounded(self.prospects.best_slot(next, card).1).clamp(0, GIFTS as i32 - 2);
        card.map_or(GIFTS - 1, |card| gain(card) as usize)
    }

    /// How many more of `card` may be drawn, as if from one pack.
    fn copies(&self, card: Card) -> usize {
        let view = &self.turn.view;
        (4 * view.draw_pool().of(card)).div_ceil(self.turn.game.pack().of(card))
    }

    fn describe_offers(&self, inputs: &mut Inputs) {
        let is_held = usize::from(self.turn.view.held().is_some());
        for offer in self.offers {
            let Some((slot, gain)) = offer else {
                inputs.group(OFFER_INPUTS);
                continue;
            };
            let partner = self.grid.card(slot.partner());
            let gain = self.card.map_or(0, |_| rounded(2.0 * (gain - self.par)));
            inputs.one_of(2 * GAINS, is_held * GAINS + centred(gain, GAIN_REACH));
            inputs.one_of(LOOKS, self.grid.look(slot));
            inputs.one_of(LOOKS, self.grid.look(slot.partner()));
            inputs.one_of(2, usize::from(partner.is_some() && partner == self.card));
            inputs.one_of(GIFTS, self.gift(self.grid.card(slot)));
            inputs.one_of(COPIES, partner.map_or(0, |partner| self.copies(partner)));
        }
        inputs.one_of(2 * LOOKS, is_held * LOOKS + self.card.map_or(LOOKS - 1, Card::index));
        inputs.one_of(COPIES, self.card.map_or(0, |card| self.copies(card)));
        inputs.one_of(GIFTS, self.gift(self.turn.view.held()));
        inputs.one_of(GAIN_REACH, (rounded(2.0 * self.par) as usize).min(GAIN_REACH - 1));
        let mut columns = inputs.group(LOOKS * LOOKS);
        for slot in Slot::UPPER {
            let [one, other] = [slot, slot.partner()].map(|slot| self.grid.look(slot));
            columns.set(one.min(other) * LOOKS + one.max(other));
        }
    }

    fn describe_table(&self, inputs: &mut Inputs) {
        let Turn { game, view, seat, .. } = self.turn;
        let players = view.players();
        let scores = PerSeat::from_fn(players, |owner| self.prospects.score(view.grid(owner)));
        let race = Race::new(self.turn, STEP, |owner| scores[owner]);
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
        let own = scores[*seat] - self.card.and(self.offers[UP]).map_or(0.0, |(_, gain)| gain);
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
        let outlook = Outlook::new(turn);
        outlook.offer(out);
        if out.has_choice() {
            outlook.describe_offers(&mut out.inputs);
            outlook.describe_table(&mut out.inputs);
        }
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
