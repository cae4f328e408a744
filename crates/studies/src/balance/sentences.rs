//! The findings in a few plain sentences.

use cardlab_engine::one_line;
use cardlab_report::document::setting;
use cardlab_tournament::settings::count::grouped;

use super::measure::Measure;
use super::rows::{BalanceRow, VariantRows};

/// Among many differences, some clear their intervals by chance. So one is put into words only if it is
/// this many times its margin.
const CLEAR: f64 = 1.5;
/// Nor is a change in length of less than this share, or one in a share of less than this.
const LEAST_CHANGE_IN_LENGTH: f64 = 0.02;
const LEAST_CHANGE_IN_A_SHARE: f64 = 0.005;
const OFTEN_AT_LIMIT: f64 = 0.05;
const MANY_GAMES: u64 = 100;
/// A player was still improving if its half-trained self wins clearly less than this share of par.
const SETTLED: f64 = 0.96;

/// What the base is like, how each other variant differs, and what to beware of.
pub(super) fn sentences(variants: &[VariantRows<'_>]) -> Vec<String> {
    let Some((base, others)) = variants.split_first().filter(|(base, _)| base.first.variant == 1)
    else {
        return Vec::from_iter(still_improving(variants));
    };
    let mut sentences = Vec::from_iter(others.iter().map(|variant| {
        let changes = changes(base, variant);
        let changes = if changes.is_empty() {
            "length, fairness and luck do not differ clearly from the base".to_owned()
        } else {
            list(&changes)
        };
        format!("With {}, {changes}.", variant.label)
    }));
    sentences.push(of_base(base));
    sentences.extend(variants.iter().filter_map(stalling));
    sentences.extend(still_improving(variants));
    sentences
}

/// How the figures were made.
pub(super) fn method(row: &BalanceRow) -> String {
    format!(
        "Each variant has {} trained networks, each from two trainings of {} steps, and {} games a table, at seed {}. \
         The 95% intervals allow for the differences between those networks.",
        row.trainings,
        grouped(row.steps),
        grouped(row.games),
        row.seed
    )
}

fn list(parts: &[String]) -> String {
    match parts {
        [earlier @ .., last] if !earlier.is_empty() => {
            format!("{}, and {last}", earlier.join(", "))
        }
        _ => parts.concat(),
    }
}

fn of_base(base: &VariantRows<'_>) -> String {
    let value = |measure: Measure| Some(measure.text(base.measures.get(&measure)?.value));
    let par = Measure::SeatWins(0).text(base.par());
    let facts = [
        value(Measure::Turns).map(|turns| format!("a game takes {turns} turns")),
        value(Measure::SeatWins(0))
            .map(|wins| format!("the first seat wins {wins}% where par is {par}%")),
        value(Measure::Luck).map(|luck| format!("luck is {luck} on a scale from 0 to 1")),
    ];
    let facts = Vec::from_iter(facts.into_iter().flatten());
    format!(
        "The base is {}: {}.",
        setting(&one_line(&base.first.game), base.first.players),
        list(&facts)
    )
}

fn changes(base: &VariantRows<'_>, variant: &VariantRows<'_>) -> Vec<String> {
    let mut changes = Vec::new();
    let mut weightier = [Vec::new(), Vec::new()];
    let mut measures = Vec::from_iter(&base.measures);
    measures.sort_by_key(|(measure, _)| *measure);
    for (measure, &before) in measures {
        let Some(&after) = variant.measures.get(measure) else {
            // A study that was stopped early lacks the last measure too.
            if let (Measure::Without(verb), true) =
                (measure, variant.measures.contains_key(&Measure::HalfTrained))
            {
                changes.push(format!("`{}` is never a choice", one_line(verb)));
            }
            continue;
        };
        let gap = after.value - before.value;
        let is_trifle = measure.scale() > 1.0 && gap.abs() < LEAST_CHANGE_IN_A_SHARE;
        // Win rates at tables of different sizes have different pars.
        let is_comparable = before.players == after.players
            || !(measure.is_win_rate() || *measure == Measure::Comebacks);
        let is_clear = after.differs_by(CLEAR)
            || *measure == Measure::Turns && differs_from_constant(before, after);
        if !is_clear || is_trifle || !is_comparable {
            continue;
        }
        match measure {
            Measure::Without(verb) => {
                weightier[usize::from(gap < 0.0)].push(format!("`{}`", one_line(verb)))
            }
            _ => changes.extend(change(measure, before, after)),
        }
    }
    changes.extend(unfair_seat(base, variant));
    for (verbs, way) in
        weightier.iter().zip(["less", "more"]).filter(|(verbs, _)| !verbs.is_empty())
    {
        let ending = if verbs.len() == 1 { "s" } else { "" };
        changes.push(format!("{} matter{ending} {way}", list(verbs).replace(", and ", " and ")));
    }
    changes
}

/// The seat after the first that is furthest from par, if it is clearly so, and twice as far as in the base.
fn unfair_seat(base: &VariantRows<'_>, variant: &VariantRows<'_>) -> Option<String> {
    let gap = |variant: &VariantRows<'_>, seat| {
        variant.measures.get(&Measure::SeatWins(seat)).map_or(0.0, |row| row.value - variant.par())
    };
    // Of two seats, the second only mirrors the first.
    let seats = (1..variant.first.players).filter(|_| variant.first.players > 2);
    let seat = seats.max_by(|&a, &b| gap(variant, a).abs().total_cmp(&gap(variant, b).abs()))?;
    let measure = Measure::SeatWins(seat);
    let row = variant.measures.get(&measure)?;
    let (low, high) = row.value().bounds?;
    let least =
        [CLEAR * (high - low) / 2.0, 2.0 * gap(base, seat).abs(), 2.0 * LEAST_CHANGE_IN_A_SHARE];
    least.iter().all(|&least| gap(variant, seat).abs() > least).then(|| {
        format!(
            "seat {seat} wins {}% where par is {}%",
            measure.text(row.value),
            measure.text(variant.par())
        )
    })
}

/// A measure that is the same in many games has no interval. Whether it is so in one of two rows, and the
/// other lies apart from it.
fn differs_from_constant(before: &BalanceRow, after: &BalanceRow) -> bool {
    let [old, new] = [before, after].map(|row| row.value().bounds);
    let is_constant = old.and(new).is_none() && before.games.min(after.games) >= MANY_GAMES;
    let (old_low, old_high) = old.unwrap_or((before.value, before.value));
    let (new_low, new_high) = new.unwrap_or((after.value, after.value));
    is_constant && (old_high < new_low || new_high < old_low)
}

/// A clear change of `measure`, if it is one of those that are told.
fn change(measure: &Measure, before: &BalanceRow, after: &BalanceRow) -> Option<String> {
    let (old, new) = (measure.text(before.value), measure.text(after.value));
    let way =
        |up: &'static str, down: &'static str| if after.value > before.value { up } else { down };
    let rate = |what: &str| format!("{what} {} from {old}% to {new}%", way("rise", "fall"));
    Some(match measure {
        Measure::Rounds if after.value().bounds == Some((after.value, after.value)) => {
            format!("a game has {} rounds", after.value)
        }
        Measure::Turns if before.value > 0.0 => {
            let growth = Some((after.value / before.value - 1.0).abs())
                .filter(|&growth| growth >= LEAST_CHANGE_IN_LENGTH)?;
            format!("games are {:.0}% {}", 100.0 * growth, way("longer", "shorter"))
        }
        Measure::RoundsAtLimit => rate("rounds that reach the turn limit"),
        Measure::Ties => rate("ties"),
        Measure::Comebacks => rate("comebacks"),
        Measure::FirstSeatAdvantage if is_gone(before, after) => {
            format!(
                "the first seat's {} is gone",
                if before.value > 0.0 { "advantage" } else { "disadvantage" }
            )
        }
        Measure::FirstSeatAdvantage => format!(
            "the first seat's advantage {} from {old} to {new} points",
            way("rises", "falls")
        ),
        Measure::Luck => {
            format!("luck counts for {} ({new} in place of {old})", way("more", "less"))
        }
        _ => return None,
    })
}

/// Whether an advantage may now be 0, and is surely under half of what it was.
fn is_gone(before: &BalanceRow, after: &BalanceRow) -> bool {
    let half = before.value.abs() / 2.0;
    after
        .value()
        .bounds
        .is_some_and(|(low, high)| (-half..=0.0).contains(&low) && (0.0..=half).contains(&high))
}

fn stalling(variant: &VariantRows<'_>) -> Option<String> {
    let row =
        variant.measures.get(&Measure::RoundsAtLimit).filter(|row| row.value > OFTEN_AT_LIMIT)?;
    Some(format!(
        "With {}, {}% of the rounds reach the turn limit. Either the rules give no reason to end a round, or \
         some players have not learned to.",
        variant.label,
        Measure::RoundsAtLimit.text(row.value)
    ))
}

fn still_improving(variants: &[VariantRows<'_>]) -> Option<String> {
    let is_improving = |variant: &&VariantRows<'_>| {
        let par = variant.par();
        let half_trained = variant.measures.get(&Measure::HalfTrained);
        half_trained.is_some_and(|row| {
            row.value < SETTLED * par && row.value_high.is_some_and(|high| high < par)
        })
    };
    let labels =
        Vec::from_iter(variants.iter().filter(is_improving).map(|variant| variant.label.clone()));
    let whose = match labels.len() {
        0 => return None,
        count if count == variants.len() => "All players".to_owned(),
        _ => format!("The players of {}", labels.join("; ")),
    };
    Some(format!(
        "{whose} were still improving when their training ended, so stronger play may change these figures. \
         More --steps would show that."
    ))
}
