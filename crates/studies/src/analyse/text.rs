//! An analysis as text for a terminal.

use std::fmt;

use cardlab_engine::one_line;
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::text::{cells, columns, paragraph, percent, points, warning_lines};

use super::analysis::{Analysis, Valuation};
use super::habits::Habit;
use super::subject::BotGames;
use super::verdict::{
    Choice, NEGATIVE_LOSS, SeatTotal, bounds, mistakes, player, rounded, seat_totals,
};

const INTERVAL: &str = "95% interval";
/// So many of one game's mistakes are listed.
const LISTED: usize = 10;

pub(super) const LOSSES: &str = "A loss is what better moves would have gained, in points of lead a game. \
    Agreement is the share of decisions in which no other move seemed better. Forced moves and idle turns \
    are not counted.";
pub(super) const SCALE: &str =
    "For scale, other bots would lose this much a game in the same positions";

impl Analysis {
    pub(super) fn assumption(&self) -> String {
        let play =
            if self.basis.read_as.is_empty() { "" } else { ", and with how the others played" };
        format!(
            "All seats are taken to play on as `{}`, in {} worlds that agree with what the \
             deciding seat has seen{play}. A world is one way in which the hidden cards could lie.",
            one_line(&self.adviser().name),
            grouped(self.samples as u64)
        )
    }

    pub(super) fn warnings(&self) -> String {
        warning_lines(self.basis.rounds_at_limit, &self.table.caveats)
    }

    fn write_decision(&self, f: &mut fmt::Formatter<'_>, decision: &Valuation) -> fmt::Result {
        let Valuation { index, round, move_number, seat, bot, .. } = decision;
        writeln!(f, "game {index}, round {round}, move {move_number}: {}\n", player(*seat, bot))?;
        writeln!(f, "{}", paragraph(&decision.verdict()))?;
        let row = |choice: Choice<'_>| {
            let names = [choice.action.to_owned(), choice.words.clone()];
            [&names[..], &choice.cells(), &[choice.mark.to_owned()]].concat()
        };
        let (heading, legend) = decision.legend();
        let rows = decision.choices().into_iter().map(row);
        writeln!(f, "{}", columns(&["action", "in words", heading, INTERVAL, ""], 2, rows))?;
        f.write_str(&paragraph(&legend))
    }

    fn write_game(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let index = self.decisions.first().map_or(0, |first| first.index);
        writeln!(f, "game {index}, {} choices\n", grouped(self.decisions.len() as u64))?;
        let totals = seat_totals(&self.decisions, self.table.players());
        let row = |total: &SeatTotal| {
            let own = self.decisions.iter().find(|each| each.seat == total.seat);
            vec![
                player(total.seat, own.map_or("", |own| &own.bot)),
                total.choices.to_string(),
                total.mistakes.to_string(),
                rounded(total.cost_of_mistakes),
                rounded(total.loss),
            ]
        };
        let header = ["player", "choices", "mistakes", "their cost", "loss"];
        writeln!(f, "{}", columns(&header, 1, totals.iter().map(row)))?;
        write_mistakes(f, mistakes(&self.decisions), |each| {
            format!("Round {}, move {}", each.round, each.move_number)
        })?;
        f.write_str(&paragraph(
            "A move is a mistake if the whole 95% interval of what it lost is above 0. The loss is that of all \
             choices, in points of lead. `--bot NAME` adds up one player's losses over all games in the file.",
        ))?;
        write_negative(f, totals.iter().map(|total| total.loss - total.cost_of_mistakes))
    }

    fn write_losses(&self, f: &mut fmt::Formatter<'_>, source: &BotGames) -> fmt::Result {
        let [games, all] = [self.games, source.population].map(grouped);
        let seat =
            source.seat.map(|seat| format!(", where it has seat {seat}")).unwrap_or_default();
        writeln!(f, "{} in {games} of its {all} games{seat}\n", one_line(&source.bot))?;
        let rows = self.losses.iter().filter(|each| each.decisions > 0).map(|each| {
            let agreement = each.agreement.map(|share| percent(share.estimate)).unwrap_or_default();
            let start = vec![each.kind.clone(), grouped(each.decisions), agreement];
            [start, cells(&each.loss, points).into()].concat()
        });
        writeln!(f, "{}", columns(&["kind", "decisions", "agreement", "loss", INTERVAL], 1, rows))?;
        if !self.scale.is_empty() {
            let rows = self
                .scale
                .iter()
                .map(|(bot, loss)| [&[bot.clone()][..], &cells(loss, points)].concat());
            writeln!(f, "{SCALE}:\n{}", columns(&["bot", "loss", INTERVAL], 1, rows))?;
        }
        write_list(f, "The costliest habits", self.habits.iter().map(habit))?;
        write_mistakes(f, mistakes(&self.decisions), |each| {
            let Valuation { table, index, round, move_number, .. } = each;
            format!("Table {table}, game {index}, round {round}, move {move_number}")
        })?;
        f.write_str(&paragraph(LOSSES))?;
        let losses =
            self.losses.iter().map(|each| each.loss).chain(self.scale.iter().map(|each| each.1));
        write_negative(f, losses.map(|loss| loss.estimate))
    }
}

fn habit(Habit { kind, played, better, times, loss }: &Habit) -> String {
    let better =
        if better == played { "do so with another card".to_owned() } else { one_line(better) };
    let bounds = loss.bounds.map(|_| format!(" ({})", bounds(loss, rounded))).unwrap_or_default();
    format!(
        "{} points a game{bounds}: choosing to {} where it is better to {better}. That happens {times:.2} \
         times a game, in decisions of the kind `{kind}`.",
        rounded(loss.estimate),
        one_line(played)
    )
}

fn write_mistakes(
    f: &mut fmt::Formatter<'_>,
    mistakes: Vec<&Valuation>,
    place: fn(&Valuation) -> String,
) -> fmt::Result {
    if mistakes.is_empty() {
        return writeln!(f, "No move is shown to be a mistake.\n");
    }
    let items = mistakes
        .into_iter()
        .take(LISTED)
        .map(|each| format!("{}: {}", place(each), each.verdict()));
    write_list(f, "The costliest moves", items)
}

fn write_list(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    items: impl Iterator<Item = String>,
) -> fmt::Result {
    let row = |(number, item): (usize, String)| {
        vec![format!("{number}."), paragraph(&item).trim_end().to_owned()]
    };
    let rows = Vec::from_iter((1..).zip(items).map(row));
    if rows.is_empty() { Ok(()) } else { writeln!(f, "{title}:\n{}", columns(&[], 2, rows)) }
}

fn write_negative(
    f: &mut fmt::Formatter<'_>,
    mut losses: impl Iterator<Item = f64>,
) -> fmt::Result {
    if losses.any(|loss| loss < 0.0) { writeln!(f, "{NEGATIVE_LOSS}") } else { Ok(()) }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} players, ", self.table.game, self.table.players())?;
        match (&self.source, &self.decisions[..]) {
            (Some(source), _) => self.write_losses(f, source)?,
            (None, [decision]) => self.write_decision(f, decision)?,
            (None, _) => self.write_game(f)?,
        }
        write!(f, "{}{}", paragraph(&self.assumption()), self.warnings())
    }
}
