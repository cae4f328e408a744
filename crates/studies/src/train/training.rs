//! What a training has made.

use std::fmt;

use cardlab_engine::printable;
use cardlab_tournament::catalogue::BotId;
use cardlab_tournament::execute::Summary;
use cardlab_tournament::formats::{Csv, Header, RESULTS_FORMAT};
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::stats::Interval;
use cardlab_tournament::text::{cells, columns, percent, warning_lines};

use super::curve::Point;
use super::rows::CurveRow;

/// A trained network and its learning curve. It displays as the command prints it.
#[derive(Clone)]
pub struct Training {
    pub(super) weights: Vec<u8>,
    pub(super) curve: Vec<Point>,
    /// Where the curve was measured.
    pub(super) table: Header,
    pub(super) recipe: String,
}

impl Training {
    /// The file of weights, for `net:weights=[FILE]`.
    pub fn weights(&self) -> &[u8] {
        &self.weights
    }

    /// The steps at each stage, with the win rate against a fixed field.
    pub fn curve(&self) -> Vec<(u64, Interval)> {
        let stage = |point: &Point| {
            let [estimate, low, high] = point.win_rate();
            (point.steps, Interval::new(estimate, Some((low, high))))
        };
        self.curve.iter().map(stage).collect()
    }

    /// The CSV of `cardlab train --log`.
    pub fn to_csv(&self) -> String {
        self.csv().text
    }

    fn field(&self, cell: impl Fn(&BotId) -> String) -> String {
        let seats = 1..self.table.players();
        seats.map(|seat| cell(self.table.bot(seat))).collect::<Vec<_>>().join(",")
    }
}

impl Summary for Training {
    fn csv(&self) -> Csv {
        Csv::of(&self.rows())
    }
}

impl Training {
    pub(super) fn rows(&self) -> Vec<CurveRow> {
        let table = &self.table;
        let row = |((steps, win_rate), point): ((u64, Interval), &Point)| CurveRow {
            game: table.game.clone(),
            players: table.players() as u64,
            field: self.field(|bot| bot.name.clone()),
            steps,
            games: table.games(),
            win_rate: win_rate.estimate,
            win_rate_low: win_rate.low(),
            win_rate_high: win_rate.high(),
            seed: table.seed,
            game_spec: table.game_spec.clone(),
            rules_checksum: table.rules_checksum.clone(),
            field_versions: self.field(|bot| bot.version.clone()),
            recipe: self.recipe.clone(),
            format: Some(RESULTS_FORMAT),
            rounds_at_limit: point.rounds_at_limit,
            caveat: table.caveats.join(" "),
        };
        self.curve().into_iter().zip(&self.curve).map(row).collect()
    }
}

impl fmt::Debug for Training {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Training").field("curve", &self.curve()).finish_non_exhaustive()
    }
}

impl fmt::Display for Training {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Header { game, seed, .. } = &self.table;
        let players = self.table.players();
        let games = grouped(self.table.games());
        let field = self.field(|bot| bot.name.clone());
        writeln!(
            f,
            "{game}, {players} players, seed {seed}: {games} games at each stage, against {}\n",
            printable(&field)
        )?;
        let row = |(steps, win_rate): (u64, Interval)| {
            [vec![grouped(steps)], cells(&win_rate, percent).to_vec()].concat()
        };
        f.write_str(&columns(
            &["steps", "win rate", "95% interval"],
            0,
            self.curve().into_iter().map(row),
        ))?;
        writeln!(
            f,
            "\nPar is {}. All stages play the same deals, which the training never meets.",
            percent(1.0 / players as f64)
        )?;
        let at_limit = self.curve.iter().filter_map(|point| point.rounds_at_limit).sum();
        f.write_str(&warning_lines(Some(at_limit), &self.table.caveats))
    }
}
