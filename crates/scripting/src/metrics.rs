//! The metrics that a script declares.

use cardlab_engine::{Cases, Metric, PlayedRound, Scale, Seat, abandon};

use crate::definition::{Defined, ScriptMetric};
use crate::game::ScriptedGame;
use crate::lua::with_machine;
use crate::shipped::{SHIPPED, SHIPPED_METRICS};
use crate::table::{Action, Mode, Round, State};

pub fn metrics(definition: Defined) -> Vec<Metric<ScriptedGame>> {
    let name = |metric: &ScriptMetric| {
        (metric.name.clone(), if metric.share { Scale::Share } else { Scale::Mean })
    };
    let about = definition.metrics.iter().map(|metric| about(metric, &definition.source.text));
    vec![Metric::several(definition.metrics.iter().map(name), count).defined_as(about)]
}

/// What the file with this `text` says of its `metric`, or else when it is counted.
fn about(metric: &ScriptMetric, text: &str) -> String {
    let shipped = SHIPPED.iter().find(|(_, shipped)| *shipped == text).map(|(game, _)| *game);
    let known = SHIPPED_METRICS
        .iter()
        .find(|&&(game, name, _)| Some(game) == shipped && name == metric.name);
    let sort = if metric.share { "A share" } else { "A mean" };
    match known {
        Some((.., about)) => (*about).to_owned(),
        None if !metric.about.is_empty() => metric.about.clone(),
        None if metric.on.is_empty() => format!("{sort} over rounds, which the rules file counts."),
        None => format!(
            "{sort} over its moves {}, which the rules file counts.",
            metric.on.join(" and ")
        ),
    }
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
