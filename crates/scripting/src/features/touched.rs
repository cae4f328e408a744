//! Which slots each action is about. A file does not say so, but trial moves show it: they are the
//! slots that the action changes or shows every time.

use cardlab_engine::{Actions, Game, Match, Rng, Seat, Seed};

use crate::definition::{Definition, Place, ZoneKind};
use crate::game::ScriptedGame;
use crate::table::{Action, Event, Happening};

const TRIAL_MOVES: usize = 30_000;
/// An action that always touches more, as by ending the round, is about none of them.
pub const MOST_TOUCHED: usize = 4;

/// By an action's number. Seats count from the acting one, in that number and in the slots.
pub struct Touched(Vec<Vec<Place>>);

/// The same place of the seat that `change` makes of its owner.
#[inline]
fn with_owner(definition: &Definition, place: Place, change: impl Fn(Seat) -> usize) -> Place {
    match definition.zone(place).owner {
        Some(owner) => {
            Place { zone: place.zone - owner.index() as u8 + change(owner) as u8, ..place }
        }
        None => place,
    }
}

fn places_of(event: &Event) -> [Option<Place>; 2] {
    match event.what {
        Happening::Moved { from, to, .. } => [Some(from), Some(to)],
        Happening::Swapped { one, other } => [Some(one), Some(other)],
        Happening::Shown { place, .. } => [Some(place), None],
        _ => [None; 2],
    }
}

fn try_action(play: &Match<ScriptedGame>, seat: Seat, action: Action) -> Vec<Place> {
    let definition = action.definition.0;
    let mut places = Vec::new();
    let note = |event| places.extend(places_of(&event).into_iter().flatten());
    play.game().play_unchecked(&mut { *play.state() }, action, note);
    places.retain(|&place| place.slot.is_some() && definition.zone(place).kind == ZoneKind::Slots);
    for place in &mut places {
        *place =
            with_owner(definition, *place, |owner| owner.distance_from(seat, definition.players));
    }
    places.sort_by_key(|place| (place.zone, place.slot));
    places.dedup();
    places
}

impl Touched {
    pub fn find(game: &ScriptedGame) -> Self {
        let mut found: Vec<Option<Vec<Place>>> = vec![None; game.definition.actions.len()];
        let has_slots = game.definition.zones.iter().any(|zone| zone.kind == ZoneKind::Slots);
        let mut rng = Rng::new(0);
        let mut moves = if has_slots { 0 } else { TRIAL_MOVES };
        while moves < TRIAL_MOVES {
            let mut play = Match::new(*game, Seed::new(rng.bits()), |_| {});
            moves += 1;
            while let Some(seat) = play.to_act().filter(|_| moves < TRIAL_MOVES) {
                let legal = play.legal();
                for action in legal.iter() {
                    let places = try_action(&play, seat, action);
                    let always = &mut found[action.verb().action(&action.values_for(seat))];
                    always
                        .get_or_insert_with(|| places.clone())
                        .retain(|place| places.contains(place));
                }
                moves += legal.len();
                play.play(legal.get(rng.below(legal.len())), |_| {});
            }
        }
        let few = |places: Option<Vec<Place>>| places.filter(|places| places.len() <= MOST_TOUCHED);
        Self(found.into_iter().map(|places| few(places).unwrap_or_default()).collect())
    }

    /// The slots that `action` touches if `seat` plays it.
    #[inline]
    pub fn by(&self, action: Action, seat: Seat) -> impl Iterator<Item = Place> {
        let definition = action.definition.0;
        let owner = move |step: Seat| seat.ahead(step.index(), definition.players).index();
        let places = &self.0[action.verb().action(&action.values_for(seat))];
        places.iter().map(move |&place| with_owner(definition, place, owner))
    }
}
