//! A network's inputs and outputs, derived from any file's zones, counters and actions. Seats count
//! from the deciding one. Stored weights depend on all of this, so a change needs a new `LAYOUT`.

mod inputs;
mod layout;
mod outlook;
mod outputs;
mod touched;

use cardlab_bots::Turn;
use cardlab_engine::Actions;
use cardlab_learning::{Features, Past, Situation};

pub use self::inputs::own_input;
pub use self::layout::LazyLayout;
use self::outlook::Outlook;
use crate::game::ScriptedGame;
use crate::limits::MAX_SLOTS;
use crate::table::{Action, Event, Happening, State, Token, View};
use crate::worlds::{History, this_round};

/// For each slot, the last action of the round that touched it. It is 0 for none, and otherwise tells
/// the verb and whether the slot's owner played it.
#[derive(Clone)]
pub struct Clues([u8; MAX_SLOTS]);

impl Default for Clues {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Features for ScriptedGame {
    const LAYOUT: u32 = 1;
    const INPUTS: usize = 0;
    const OUTPUTS: usize = 0;
    const NEEDS_CRITIC: bool = true;

    type History = Clues;

    #[inline]
    fn sizes(&self) -> (usize, usize) {
        let layout = self.layout.get(self);
        (layout.inputs, layout.outputs.size)
    }

    fn describe(turn: &Turn<'_, Self>, clues: &Clues, out: &mut Situation<Action>) {
        if turn.legal.len() == 1 {
            return out.offer(turn.legal.get(0), 0);
        }
        let outlook = Outlook::new(turn.game.layout.get(turn.game), &turn.view, clues);
        inputs::describe(&outlook, &mut out.inputs);
        turn.legal.iter().for_each(|action| outputs::offer(&outlook, action, out));
    }

    fn hear(&self, clues: &mut Clues, event: &Event) {
        match event.what {
            Happening::RoundStarted { .. } => *clues = Clues::default(),
            Happening::Acted { seat, action } => {
                let layout = self.layout.get(self);
                let action = Action::new(self.definition, action.into());
                for place in layout.touched.by(action, seat) {
                    let is_own = self.definition.zone(place).owner == Some(seat);
                    clues.0[layout.slot_number(place)] =
                        1 + 2 * action.info().verb + u8::from(is_own);
                }
            }
            _ => {}
        }
    }

    fn play_tells(&self, view: &View) -> bool {
        let is_others_secret = |token: Token| token.known().is_none() && token.seen != 0;
        view.known.moves > 0
            && (self.has_private_counters() || view.known.zones.all().any(is_others_secret))
    }

    fn retrace(&self, world: &State, seen: &[Event]) -> Option<Past<Self>> {
        let history = History::new(world, this_round(seen))?;
        let actions =
            history.plain_actions().or_else(|| Some(history.replay(self, world.to_act?)?.0))?;
        Some(Past::new(world.first, history.deal, actions))
    }
}
