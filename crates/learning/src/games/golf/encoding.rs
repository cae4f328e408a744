//! Golf's observations. A view holds all that matters, so nothing else is remembered.

use cardlab_bots::golf::Worlds;
use cardlab_engine::golf::{Action, Card, Event, Golf, Slot, State};
use cardlab_engine::{Game, InputError, Rng, Seat};

use crate::encoding::{Encoding, Knowledge, Part, Parts, Shape};

const RANKS: usize = Card::KINDS;
const STAGES: usize = 5;
/// Six tens in no pair.
const WORST_SCORE: i32 = 60;

impl Encoding for Golf {
    type Memory = ();
    type Worlds = Worlds;

    fn worlds(&self) -> Worlds {
        Worlds
    }

    fn memory(&self) {}

    fn remember((): &mut (), _event: &Event) {}

    fn shape(&self) -> Shape {
        let seats = self.players();
        let sizes: [(_, &[usize]); 15] = [
            ("cards", &[seats, Slot::NUM, RANKS]),
            ("face_down", &[seats, Slot::NUM]),
            ("held", &[RANKS]),
            ("top", &[RANKS]),
            ("buried", &[RANKS]),
            ("unseen", &[RANKS]),
            ("drawable", &[RANKS]),
            ("stage", &[STAGES]),
            ("to_act", &[seats]),
            ("starter", &[seats]),
            ("closer", &[seats]),
            ("pile_size", &[1]),
            ("turns", &[1]),
            ("round", &[1]),
            ("standings", &[seats]),
        ];
        Shape {
            parts: sizes.map(|(name, shape)| Part::new(name, shape)).into(),
            actions: Action::NUM,
        }
    }

    fn most_a_round(&self) -> i32 {
        WORST_SCORE
    }

    /// No column scores less than -2.
    fn worst_lead(&self) -> i32 {
        self.most_a_round() + 6
    }

    fn encode(&self, known: Knowledge<'_, Self>, out: &mut [f32]) {
        let view = known.view;
        let seats = self.players();
        let mut parts = Parts(out);
        let cards = parts.next(seats * Slot::NUM * RANKS);
        let face_down = parts.next(seats * Slot::NUM);
        for step in 0..seats {
            let grid = view.grid(view.seat().ahead(step, seats));
            for slot in Slot::ALL {
                let place = step * Slot::NUM + slot.index();
                match grid.card(slot) {
                    Some(card) => cards[place * RANKS + card.index()] = 1.0,
                    None => face_down[place] = 1.0,
                }
            }
        }
        for card in [view.held(), Some(view.top())] {
            let part = parts.next(RANKS);
            card.into_iter().for_each(|card| part[card.index()] = 1.0);
        }
        let size = self.pack().len() as f32;
        for heap in [view.buried(), view.face_down_pool(), view.draw_pool()] {
            for (share, card) in parts.next(RANKS).iter_mut().zip(Card::all()) {
                *share = heap.of(card) as f32 / (size / RANKS as f32);
            }
        }
        parts.next(STAGES)[view.stage() as usize] = 1.0;
        for seat in [Some(view.to_act()), Some(view.starter()), view.closer()] {
            let part = parts.next(seats);
            seat.into_iter().for_each(|seat| part[seat.distance_from(view.seat(), seats)] = 1.0);
        }
        parts.next(1)[0] = view.pile_size() as f32 / size;
        parts.next(1)[0] = view.turns() as f32 / self.turn_limit() as f32;
        parts.finish(self, view.seat(), &known);
    }

    fn action_number(&self, action: Action, _seat: Seat) -> usize {
        action.index()
    }

    fn with_chance(&self, dealt: State, chance: Rng) -> Result<State, InputError> {
        let grids: Vec<_> = Seat::all(self.players()).map(|seat| dealt.grid(seat)).collect();
        State::from_view(&self.view(&dealt, Seat::default()), &grids, chance)
    }
}
