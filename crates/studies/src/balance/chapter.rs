//! The chapter of `balance`: sentences first, and then each group of measures.

use cardlab_engine::{InputError, one_line};
use cardlab_report::command::Command;
use cardlab_report::document::{Chapter, SMALL_FIGURES, Section};
use cardlab_report::sheet::Sheet;
use cardlab_report::table::{Cell, Table};
use cardlab_tournament::stats::Interval;
use indexmap::IndexSet;

use super::measure::{Group, Measure};
use super::plots;
use super::rows::{BalanceRow, VariantRows, by_variant, measures_in, read_rows};
use super::sentences::{method, sentences};
use super::variants::Variants;
use crate::chapter::{Reported, Timing};

impl Reported for Variants {
    fn chapter(&self) -> Chapter {
        chapter(std::slice::from_ref(&self.rows))
    }

    fn read(sheet: &Sheet, _: &[Timing]) -> Option<Result<Chapter, InputError>> {
        sheet.is_marked_by("trainings").then(|| Ok(chapter(&read_rows(sheet)?)))
    }
}

fn chapter(studies: &[Vec<BalanceRow>]) -> Chapter {
    let own =
        studies.iter().flatten().map(|row| one_line(&row.title)).find(|title| !title.is_empty());
    Chapter {
        title: own
            .filter(|_| studies.len() == 1)
            .unwrap_or_else(|| "What do the rules do to the game?".to_owned()),
        sections: studies.iter().flat_map(|rows| sections(&by_variant(rows))).collect(),
        ..Chapter::default()
    }
}

fn sections(variants: &[VariantRows<'_>]) -> Vec<Section> {
    if variants.is_empty() {
        return Vec::new();
    }
    let mut sections = vec![Section { introduction: sentences(variants), ..Section::default() }];
    for group in Group::ALL {
        let measures = measures_in(group, variants);
        sections.extend((!measures.is_empty()).then(|| Section {
            name: group.title().to_owned(),
            introduction: vec![group.explanation().to_owned()],
            figures: Vec::from_iter(plots::of_group(group, variants)),
            summary: Some(table(group, &measures, variants)),
            paper: Some(table(group, &measures, variants)),
            ..Section::default()
        }));
    }
    if let Some((key, figures)) = plots::curves(variants) {
        sections.push(Section {
            name: format!("How does it go with {key}?"),
            figures,
            ..Section::default()
        });
    }
    let row = |variant: &VariantRows<'_>| {
        vec![
            Cell::text(&variant.label),
            Cell::text(one_line(&variant.first.game)),
            Cell::text(variant.first.players),
        ]
    };
    let table = Table {
        names: 2,
        rows: variants.iter().map(row).collect(),
        notes: vec![method(variants[0].first)],
        commands: vec![command(variants)],
        ..Table::new(String::new(), &["variant", "game", "players"])
    };
    sections.push(Section {
        name: "How was it measured?".to_owned(),
        summary: Some(table),
        ..Section::default()
    });
    sections
}

fn table(group: Group, measures: &[Measure], variants: &[VariantRows<'_>]) -> Table {
    let is_base = |variant: &VariantRows<'_>| variant.first.variant == 1;
    let mut header = vec!["measure"];
    for variant in variants {
        header.push(&variant.label);
        header.extend((!is_base(variant)).then_some("difference"));
    }
    let row = |measure: &Measure| {
        let cell = |interval: Interval| Cell {
            text: measure.text(interval.estimate),
            lacks_bounds: interval.bounds.is_none(),
            bounds: interval
                .bounds
                .filter(|(low, high)| low < high)
                .map(|(low, high)| [low, high].map(|bound| measure.text(bound))),
        };
        let mut cells = vec![Cell::text(one_line(&measure.heading()))];
        for variant in variants {
            let row = variant.measures.get(measure);
            cells.push(row.map(|row| cell(row.value())).unwrap_or_default());
            if !is_base(variant) {
                let mut difference =
                    row.and_then(|row| row.difference()).map(cell).unwrap_or_default();
                difference.text +=
                    if row.is_some_and(|row| row.differs_by(1.0)) { " *" } else { "" };
                cells.push(difference);
            }
        }
        cells
    };
    let mut notes = vec![SMALL_FIGURES.to_owned()];
    if variants.len() > 1 {
        notes.push(
            "A difference is from the base, and has a * if its interval excludes 0.".to_owned(),
        );
    }
    Table {
        rows: measures.iter().map(row).collect(),
        notes,
        ..Table::new(group.title().to_owned(), &header)
    }
}

/// Flags can ask only for each game with each number of seats.
fn command(variants: &[VariantRows<'_>]) -> Command {
    let base = variants[0].first;
    let games: IndexSet<_> = variants.iter().map(|variant| &variant.first.game[..]).collect();
    let counts: IndexSet<_> = variants.iter().map(|variant| variant.first.players).collect();
    let games = match counts.len() {
        1 => Vec::from_iter(variants.iter().map(|variant| &variant.first.game[..])),
        _ => Vec::from_iter(games),
    };
    let asked = games
        .iter()
        .flat_map(|&game| counts.iter().map(move |&count| (game, count, base.games, base.seed)));
    let found = variants
        .iter()
        .map(|VariantRows { first, .. }| (&first.game[..], first.players, first.games, first.seed));
    let is_whole =
        variants.iter().zip(1..).all(|(variant, number)| variant.first.variant == number);
    let mut command = Command::new("balance")
        .flag("game", games.join(","))
        .flag("players", Vec::from_iter(counts.iter().map(usize::to_string)).join(","))
        .flag("steps", base.steps)
        .flag("trainings", base.trainings)
        .flag("games", base.games)
        .seed(base.seed);
    if !(is_whole && asked.eq(found)) {
        command.obstacle =
            Some("No flags give these variants. Repeat the study from its experiment file.");
    }
    command
}
