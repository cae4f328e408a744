//! A plot for each group of measures, and curves for an option that was swept.

use cardlab_engine::real_number;
use cardlab_report::document::{Figure, MAX_ROWS, gather};
use cardlab_report::draw::{Chart, Curve, Curves, Whisker, Whiskers};
use cardlab_tournament::stats::Interval;
use indexmap::IndexMap;

use super::labels::{self, PLAYERS};
use super::measure::{Group, Measure};
use super::rows::{VariantRows, measures_in};

/// An option needs so many values for a curve.
const FEWEST_POINTS: usize = 3;
const EQUALS: &str = "Each variant's trained network has every seat.";

/// The measures of `group` that share an axis, and what that shows.
fn plotted(group: Group, measure: &Measure) -> Option<&'static str> {
    match measure {
        _ if measure.group() != group => None,
        Measure::Turns => Some("turns a game"),
        Measure::Ties | Measure::Comebacks => Some("share (%)"),
        _ if measure.is_win_rate() => Some("win rate (%)"),
        _ => None,
    }
}

fn shown(measure: &Measure, variant: &VariantRows<'_>) -> Option<Interval> {
    Some(variant.measures.get(measure)?.value().map(|value| measure.scale() * value))
}

pub(super) fn of_group(group: Group, variants: &[VariantRows<'_>]) -> Option<Figure> {
    let mut measures = measures_in(group, variants);
    measures.retain(|measure| plotted(group, measure).is_some());
    let axis = plotted(group, measures.first()?)?;
    let mut rows = Vec::new();
    for measure in &measures {
        for variant in variants {
            let label = &variant.label;
            rows.extend(shown(measure, variant).map(|interval| Whisker {
                name: if measures.len() == 1 {
                    label.clone()
                } else {
                    format!("{measure}: {label}")
                },
                bot: label.clone(),
                interval,
                par: measure.is_win_rate().then(|| 100.0 * variant.par()),
            }));
        }
    }
    let players = match group {
        Group::Length | Group::Suspense | Group::Seats => EQUALS,
        _ => "One seat plays against the variant's trained network in all others.",
    };
    let par = if measures[0].is_win_rate() { " The grey line is par." } else { "" };
    let reading = format!("{players} The bars are 95% intervals.{par}");
    let chart = Chart::Whiskers(Whiskers { measure: axis.to_owned(), rows });
    (variants.len() * measures.len() <= MAX_ROWS).then(|| Figure::new("", &reading, chart))
}

/// Variants that differ only in one numeric setting, each with its value of that.
struct Sweep<'a> {
    key: String,
    /// By the other settings that vary.
    series: IndexMap<String, Vec<(f64, &'a VariantRows<'a>)>>,
}

/// The sweep of the setting that gives the most points. Of equals, an option comes before the seats.
fn sweep<'a>(variants: &'a [VariantRows<'a>]) -> Option<Sweep<'a>> {
    let all =
        Vec::from_iter(variants.iter().map(|variant| (labels::settings(variant.first), variant)));
    let varies =
        |key: &String| all.iter().any(|(settings, _)| settings.get(key) != all[0].0.get(key));
    let of_key = |key: &String| {
        // The default number of rounds may go with the number of seats.
        let is_other =
            |other: &String| other != key && varies(other) && (key != PLAYERS || other != "rounds");
        let others = |(settings, _): &(IndexMap<_, _>, _)| {
            labels::text(settings.iter().filter(|(other, _)| is_other(other)))
        };
        let mut series = IndexMap::new();
        for (name, members) in gather(&all, others) {
            let point = |(settings, variant): &(IndexMap<String, String>, _)| {
                Some((real_number(settings.get(key)?)?, *variant))
            };
            let mut points = Vec::from_iter(members.into_iter().filter_map(point));
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            points.dedup_by_key(|point| point.0);
            series.extend((points.len() >= FEWEST_POINTS).then_some((name, points)));
        }
        (!series.is_empty()).then(|| Sweep { key: key.clone(), series })
    };
    let sweeps = all.first()?.0.keys().rev().filter_map(of_key);
    sweeps.max_by_key(|sweep| sweep.series.values().map(Vec::len).sum::<usize>())
}

/// The setting that was swept, if any, with a plot for each of the main measures.
pub(super) fn curves(variants: &[VariantRows<'_>]) -> Option<(String, Vec<Figure>)> {
    let Sweep { key, series } = sweep(variants)?;
    let main = [
        (Measure::Turns, "The turns of a game."),
        (Measure::Comebacks, "The win rate of a seat that does not lead halfway."),
        (Measure::FirstSeatAdvantage, "The first seat's win rate less par, in percentage points."),
        (Measure::Luck, "Luck is 1 if care is worth nothing, and 0 if the careless never win."),
    ];
    let figure = |(measure, meaning): (Measure, &str)| {
        let curve = |(name, points): (&String, &Vec<(f64, &VariantRows<'_>)>)| Curve {
            name: if name.is_empty() { "trained players".to_owned() } else { name.clone() },
            points: points
                .iter()
                .filter_map(|&(at, variant)| Some((at, shown(&measure, variant)?)))
                .collect(),
        };
        let curves =
            Vec::from_iter(series.iter().map(curve).filter(|curve| !curve.points.is_empty()));
        let has_points = !curves.is_empty();
        let chart =
            Curves { setting: key.clone(), measure: measure.heading(), curves, par: Vec::new() };
        has_points.then(|| {
            Figure::new(
                "",
                &format!("{meaning} Each variant is played by its own trained network. The bands are 95% intervals."),
                Chart::Curves(chart),
            )
        })
    };
    let figures = main.into_iter().filter_map(figure).collect();
    Some((key, figures))
}
