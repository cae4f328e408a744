//! An analysis as text for a terminal.

use std::fmt;

use cardlab_engine::one_line;
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::stats::Interval;
use cardlab_tournament::text::{cells, columns, percent, points, signed_points, warnings};

use super::analysis::{Analysis, Valuation};
use super::subject::BotGames;

const INTERVAL: &str = "95% interval";
/// So many of one game's mistakes are listed.
const LISTED: usize = 10;

/// The estimate and its bounds, if enough worlds count.
fn value_cells(value: &Interval, text: fn(f64) -> String) -> [String; 2] {
    let [estimate, bounds] = cells(value, text);
    [estimate, if value.bounds.is_some() { bounds } else { "too few worlds".to_owned() }]
}

impl Valuation {
    /// Whether another action is shown to gain over the one played.
    pub(super) fn is_mistake(&self) -> bool {
        self.loss.and_then(|loss| loss.low()).is_some_and(|low| low > 0.0)
    }

    fn player(&self) -> String {
        match self.bot.as_str() {
            "" => format!("seat {}", self.seat),
            bot => format!("seat {} ({})", self.seat, one_line(bot)),
        }
    }
}

impl Analysis {
    pub(super) fn assumption(&self) -> String {
        let play =
            if self.basis.read_as.is_empty() { "" } else { ", and with how the others played" };
        let assumption = format!(
            "All seats are taken to play on as `{}`, in {} worlds that agree with what the \
             deciding seat has seen{play}.",
            one_line(&self.adviser().name),
            grouped(self.samples as u64)
        );
        let warnings = warnings(self.basis.rounds_at_limit, &self.table.caveats);
        [vec![assumption], warnings].concat().join("\n")
    }

    fn write_decision(&self, f: &mut fmt::Formatter<'_>, decision: &Valuation) -> fmt::Result {
        let Valuation { index, round, move_number, values, played, better, loss, .. } = decision;
        writeln!(f, "game {index}, round {round}, move {move_number}: {}\n", decision.player())?;
        let row = |(action, value): &(String, Interval)| {
            let mark = if played.as_ref() == Some(action) { "played" } else { "" };
            [vec![action.clone()], value_cells(value, signed_points).into(), vec![mark.into()]]
                .concat()
        };
        writeln!(f, "{}", columns(&["action", "value", INTERVAL, ""], 1, values.iter().map(row)))?;
        if let (Some(played), Some(better), Some(loss)) = (played, better, loss) {
            let [loss, bounds] = value_cells(loss, points);
            writeln!(f, "In fresh worlds {better} gains {loss} over {played} ({bounds}).")?;
        }
        writeln!(f, "A value is the seat's expected lead over the others' mean in this round.")
    }

    fn write_game(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let index = self.decisions.first().map_or(0, |first| first.index);
        writeln!(f, "game {index}, {} choices\n", grouped(self.decisions.len() as u64))?;
        let row = |seat: usize| {
            let own: Vec<_> = self.decisions.iter().filter(|each| each.seat == seat).collect();
            let losses = own.iter().filter_map(|each| each.loss);
            let lost = losses.fold(0.0, |sum, loss| sum + loss.estimate);
            let mistakes = own.iter().filter(|each| each.is_mistake()).count();
            Some(vec![
                own.first()?.player(),
                own.len().to_string(),
                mistakes.to_string(),
                points(lost),
            ])
        };
        let rows = (0..self.table.players()).filter_map(row);
        writeln!(f, "{}", columns(&["player", "choices", "mistakes", "loss"], 1, rows))?;
        let cost = |each: &Valuation| each.loss.map_or(0.0, |loss| loss.estimate);
        let mut mistakes: Vec<_> = self.decisions.iter().filter(|each| each.is_mistake()).collect();
        mistakes.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
        write_costliest(f, mistakes.into_iter().take(LISTED))?;
        writeln!(f, "A loss is in points of lead; that of a mistake is shown to be above 0.")
    }

    fn write_losses(&self, f: &mut fmt::Formatter<'_>, source: &BotGames) -> fmt::Result {
        let [games, all] = [self.games, source.population].map(grouped);
        writeln!(f, "{} in {games} of its {all} games\n", one_line(&source.bot))?;
        let rows = self.losses.iter().filter(|each| each.decisions > 0).map(|each| {
            let agreement = each.agreement.map(|share| percent(share.estimate)).unwrap_or_default();
            let start = vec![each.kind.clone(), grouped(each.decisions), agreement];
            [start, cells(&each.loss, points).into()].concat()
        });
        let header = ["kind", "decisions", "agreement", "loss", INTERVAL];
        writeln!(f, "{}", columns(&header, 1, rows))?;
        write_costliest(f, self.decisions.iter())?;
        writeln!(
            f,
            "A kind's loss is in points of lead a game. Forced moves and idle turns are not counted."
        )
    }
}

fn write_costliest<'a>(
    f: &mut fmt::Formatter<'_>,
    decisions: impl Iterator<Item = &'a Valuation>,
) -> fmt::Result {
    let row = |each: &Valuation| {
        let moves = vec![each.played.clone()?, each.better.clone()?];
        let place =
            [each.table, each.index, each.round as u64, each.move_number as u64, each.seat as u64];
        let place = place.map(|number| number.to_string()).into();
        Some([moves, place, value_cells(&each.loss?, points).into()].concat())
    };
    let rows: Vec<_> = decisions.filter_map(row).collect();
    if rows.is_empty() {
        return Ok(());
    }
    let header = ["played", "better", "table", "index", "round", "move", "seat", "loss", INTERVAL];
    writeln!(f, "The costliest moves:\n{}", columns(&header, 2, rows))
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} players, ", self.table.game, self.table.players())?;
        match (&self.source, &self.decisions[..]) {
            (Some(source), _) => self.write_losses(f, source)?,
            (None, [decision]) => self.write_decision(f, decision)?,
            (None, _) => self.write_game(f)?,
        }
        writeln!(f, "{}", self.assumption())
    }
}
