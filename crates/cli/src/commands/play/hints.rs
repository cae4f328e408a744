//! Who gives hints, and how they are shown.

use std::sync::Arc;

use cardlab_bots::Prompt;
use cardlab_engine::{InputError, Spec};
use cardlab_studies::analyse::HINT_SAMPLES;
use cardlab_tournament::catalogue::{Participant, Rules};
use cardlab_tournament::text::columns;

use crate::console;

/// The rows of a hint, unless three columns of them are too few.
const HINTS: usize = 8;

/// The bot that gives hints, and what it assumes. Without a `spec` a game may have none.
pub fn adviser(
    rules: &dyn Rules,
    spec: Option<&str>,
    players: &[Option<Participant>],
) -> Result<Option<(Participant, String)>, InputError> {
    let bot = |spec: &str| rules.participant(&spec.parse()?, &[], &Arc::default());
    let named = bot(spec.unwrap_or_else(|| rules.usual_adviser()))?;
    // The search of `net:samples` takes all seats for `net`, and so would misread them.
    let mut plain: Spec = named.settings.short_spec().parse()?;
    if plain.name() == "net" && plain.get("samples").is_some() {
        plain.set("samples", "0");
    }
    let plain = bot(&plain.to_string())?;
    if let Ok(advising) = rules.advising(&plain, players, HINT_SAMPLES) {
        plain.caveat.iter().for_each(|caveat| console::tell("note", caveat));
        return Ok(Some((advising, playing_on_as(&plain.settings.short_spec()))));
    }
    // A search bot has values of its own, and so may the `mc` of a game without a `Tracker`.
    let Some(searcher) = spec.map(|_| named).or_else(|| bot("mc").ok()) else { return Ok(None) };
    let settings = &searcher.settings;
    let assumption = match settings.bots().next() {
        Some(rollout) if settings.name() == "mc" => playing_on_as(&rollout.short_spec()),
        _ => format!("if all seats play on as the search of `{}` expects", settings.short_spec()),
    };
    Ok(Some((searcher, assumption)))
}

fn playing_on_as(spec: &str) -> String {
    format!("if all seats play on as `{spec}`")
}

pub fn hint(prompt: &mut dyn Prompt, assumption: Option<&str>) -> String {
    let mut values = prompt.hint();
    let Some(assumption) = assumption.filter(|_| !values.is_empty()) else {
        return "The adviser has no opinion; --adviser names another.".to_owned();
    };
    values.sort_by(|a, b| b.1.total_cmp(&a.1));
    let cells: Vec<[String; 2]> =
        values.into_iter().map(|(action, value)| [action, format!("{value:+.2}")]).collect();
    // Many moves go side by side, best first down each column, so that they fit one screen.
    let height = cells.len().min(HINTS.max(cells.len().div_ceil(3)));
    let rows =
        (0..height).map(|row| cells.iter().skip(row).step_by(height).flatten().cloned().collect());
    format!(
        "Your expected lead over the others in this round, in points,\n{assumption}:\n{}",
        columns(&[], 1, rows)
    )
}
