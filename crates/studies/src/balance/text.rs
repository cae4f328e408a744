//! The findings as text for a terminal.

use std::fmt;

use cardlab_engine::one_line;
use cardlab_tournament::text::{columns, paragraph};

use super::measure::{Group, Measure};
use super::rows::{BalanceRow, VariantRows, measures_in};
use super::sentences::{method, sentences};

/// So many variants stand beside the first in one table.
const BESIDE: usize = 3;

fn cell(measure: &Measure, row: &BalanceRow) -> String {
    let bounds = row.value().bounds.filter(|(low, high)| low < high);
    let bounds =
        bounds.map(|(low, high)| format!(" ({} to {})", measure.text(low), measure.text(high)));
    let mark = if row.differs_by(1.0) { "* " } else { "" };
    format!("{mark}{}{}", measure.text(row.value), bounds.unwrap_or_default())
}

pub(super) fn write(f: &mut fmt::Formatter<'_>, variants: &[VariantRows<'_>]) -> fmt::Result {
    let Some((base, others)) = variants.split_first() else { return Ok(()) };
    if !base.first.title.is_empty() {
        writeln!(f, "{}\n", one_line(&base.first.title))?;
    }
    sentences(variants).iter().try_for_each(|sentence| f.write_str(&paragraph(sentence)))?;
    for group in Group::ALL {
        let measures = measures_in(group, variants);
        if measures.is_empty() {
            continue;
        }
        write!(f, "\n{}\n{}", group.title(), paragraph(group.explanation()))?;
        for others in others.chunks(BESIDE).chain(others.is_empty().then_some(others)) {
            let shown = || [base].into_iter().chain(others);
            let header = Vec::from_iter(
                ["measure"].into_iter().chain(shown().map(|variant| &variant.label[..])),
            );
            let row = |measure: &Measure| {
                let of = |variant: &VariantRows<'_>| {
                    variant.measures.get(measure).map(|row| cell(measure, row))
                };
                let cells = shown().map(|variant| of(variant).unwrap_or_default());
                [one_line(&measure.heading())].into_iter().chain(cells).collect()
            };
            write!(f, "\n{}", columns(&header, 1, measures.iter().map(row)))?;
        }
    }
    let marks = "A * marks a difference from the base whose interval excludes 0. By chance, up to one in twenty do.";
    let marks = if others.is_empty() { "" } else { marks };
    write!(f, "\n{}", paragraph(&format!("{} {marks}", method(base.first))))
}
