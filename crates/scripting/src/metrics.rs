//! The metrics that a script declares.

use cardlab_engine::{Cases, Metric, PlayedRound, Scale, Seat, abandon};

use crate::definition::{Defined, ScriptMetric};
use crate::game::ScriptedGame;
use crate::lua::with_machine;
use crate::table::{Action, Mode, Round, State};

pub fn metrics(definition: Defined) -> Vec<Metric<ScriptedGame>> {
    let name = |metric: &ScriptMetric| {
        (metric.name.clone(), if metric.share { Scale::Share } else { Scale::Mean })
    };
    vec![Metric::several(definition.metrics.iter().map(name), count)]
}

fn count(played: &PlayedRound<'_, ScriptedGame>, cases: &mut [Cases]) {
    let definition = played.game.definition;
    let mut measure = |state: &mut State, seat: Seat, action: Option<Action>| {
        let is_due = |metric: &ScriptMetric| {
            action.map_or(metric.on.is_empty(), |action| metric.on.contains(&action.verb().name))
        };
        for (index, _) in definition.metrics.iter().enumerate().filter(|(_, metric)| is_due(metric))
        {
            let case = with_machine(definition, |machine| {
                machine.measure(
                    index,
                    &mut Round::new(state, Mode::Metric, &mut |_| {}),
                    seat,
                    action,
                )
            });
            case.unwrap_or_else(|error| abandon(error))
                .into_iter()
                .for_each(|case| cases[index].add(seat, case));
        }
    };
    if definition.metrics.iter().any(|metric| !metric.on.is_empty()) {
        for (mut state, each) in played.without_idle_turns().states() {
            measure(&mut state, each.seat, Some(each.action));
        }
    }
    let mut end = *played.end;
    definition.seats().for_each(|seat| measure(&mut end, seat, None));
}
