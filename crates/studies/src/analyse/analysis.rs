//! What an analysis found, and its CSV.

use std::sync::Arc;

use cardlab_tournament::catalogue::BotId;
use cardlab_tournament::formats::{Header, Manifest, RESULTS_FORMAT, Valued};
use cardlab_tournament::stats::Interval;

use super::basis::Basis;
use super::habits::{Habit, REFERENCES};
use super::losses::ALL;
use super::rows::{LossRow, ValueRow};
use super::subject::{BotGames, Subject};

/// One decision with the values of its actions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Valuation {
    /// Its table's number, from 1.
    pub table: u64,
    /// Its game's number, from 0.
    pub index: u64,
    /// Its round's number, from 1.
    pub round: usize,
    /// Its number in the round, from 1.
    pub move_number: usize,
    /// Who decides.
    pub seat: usize,
    /// What the record calls that player; empty if it has no names.
    pub bot: String,
    /// Its kind.
    pub kind: String,
    /// Each legal action, best first, with the seat's expected lead in the round and a 95% interval.
    pub values: Vec<(String, Interval)>,
    /// Each of those actions in words, such as "replace the 2 in slot 0 with the drawn 7".
    pub words: Vec<String>,
    /// What each gains over the played one, in the worlds of the values.
    pub(super) gains: Vec<Interval>,
    /// The action that was played, unless the record stops here.
    pub played: Option<String>,
    /// An action that seems better than that by more than noise, if there is one.
    pub better: Option<String>,
    /// What the better action gains in fresh worlds.
    pub loss: Option<Interval>,
}

/// What a bot loses in one kind of decision.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loss {
    /// The kind, or `all`.
    pub kind: String,
    /// The decisions in which it had a choice.
    pub decisions: u64,
    /// The share of those in which no other action seemed better, with a 95% interval.
    pub agreement: Option<Interval>,
    /// In points of lead a game and seat, with a 95% interval.
    pub loss: Interval,
}

/// What an analysis found. It displays as the command prints it.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// The decisions of one game in order, or a bot's costliest moves.
    pub decisions: Vec<Valuation>,
    /// A bot's losses by kind of decision, and last over all; none for one game.
    pub losses: Vec<Loss>,
    /// That bot's costliest habits.
    pub habits: Vec<Habit>,
    /// What `net`, `memory` and `heuristic` would lose a game in that bot's positions, where the game has them.
    pub scale: Vec<(String, Interval)>,
    /// The games behind it.
    pub games: u64,
    /// The worlds for each decision.
    pub samples: usize,
    /// The names of those who played against that bot.
    pub(super) opponents: Vec<String>,
    pub(super) table: Header,
    pub(super) basis: Basis,
    pub(super) subject: Option<Arc<Subject>>,
    pub(super) source: Option<BotGames>,
}

impl From<Valued> for Valuation {
    fn from(valued: Valued) -> Self {
        let Valued {
            table,
            index,
            round,
            number,
            seat,
            bot,
            kind,
            values,
            words,
            gains,
            played,
            regret,
        } = valued;
        Self {
            table,
            index,
            round,
            move_number: number,
            seat,
            bot,
            kind,
            values: values.into_iter().map(|(action, value)| (action, value.into())).collect(),
            words,
            gains: gains.into_iter().map(Interval::from).collect(),
            played,
            loss: regret.as_ref().map(|regret| regret.loss.into()),
            better: regret.map(|regret| regret.better),
        }
    }
}

impl Analysis {
    pub(super) fn new(
        manifest: &Manifest,
        samples: usize,
        basis: &Basis,
        valued: Vec<Valued>,
    ) -> Self {
        Self {
            decisions: valued.into_iter().map(Valuation::from).collect(),
            losses: Vec::new(),
            habits: Vec::new(),
            scale: Vec::new(),
            opponents: Vec::new(),
            games: 1,
            samples,
            table: manifest.tables[0].clone(),
            basis: basis.clone(),
            subject: None,
            source: None,
        }
    }

    pub(super) fn adviser(&self) -> &BotId {
        self.table.bot(0)
    }

    /// The rows of a bot's losses, unless it is of one game.
    pub(super) fn loss_rows(&self) -> Option<Vec<LossRow>> {
        let source = self.source.as_ref()?;
        Some(self.losses.iter().map(|each| self.loss_row(source, each)).collect())
    }

    pub(super) fn value_rows(&self) -> Vec<ValueRow> {
        let rows = self.decisions.iter().flat_map(|decision| {
            (0..decision.values.len()).map(|place| self.value_row(decision, place))
        });
        rows.collect()
    }

    fn value_row(&self, decision: &Valuation, place: usize) -> ValueRow {
        let (action, value) = &decision.values[place];
        let is_played = decision.played.as_ref() == Some(action);
        let loss = decision.loss.filter(|_| is_played);
        ValueRow {
            action: action.clone(),
            words: decision.words.get(place).cloned().unwrap_or_default(),
            value: value.estimate,
            value_low: value.low(),
            value_high: value.high(),
            round: decision.round as u64,
            number: decision.move_number as u64,
            seat: decision.seat as u64,
            bot: decision.bot.clone(),
            kind: decision.kind.clone(),
            played: is_played.into(),
            better: decision.better.clone().filter(|_| is_played).unwrap_or_default(),
            loss: is_played.then(|| loss.map_or(0.0, |loss| loss.estimate)),
            loss_low: loss.and_then(|loss| loss.low()),
            loss_high: loss.and_then(|loss| loss.high()),
            game: self.table.game.clone(),
            players: self.table.players() as u64,
            table: decision.table,
            index: decision.index,
            adviser: self.adviser().spec.clone(),
            adviser_version: self.adviser().version.clone(),
            samples: self.samples as u64,
            seed: self.table.seed,
            game_spec: self.table.game_spec.clone(),
            rules_checksum: self.table.rules_checksum.clone(),
            format: RESULTS_FORMAT,
            read_as: self.basis.read_as_text(),
            rounds_at_limit: self.basis.rounds_at_limit.unwrap_or(0),
            caveat: self.table.caveats.join(" "),
        }
    }

    fn loss_row(
        &self,
        source: &BotGames,
        Loss { kind, decisions, agreement, loss }: &Loss,
    ) -> LossRow {
        let reference = |bot: &str| {
            self.scale.iter().find(|each| each.0 == bot && kind == ALL).map(|each| each.1)
        };
        let [net, memory, heuristic] = REFERENCES.map(reference);
        LossRow {
            seat: source.seat,
            opponents: self.opponents.join(", "),
            net_loss: net.map(|loss| loss.estimate),
            net_loss_low: net.and_then(|loss| loss.low()),
            net_loss_high: net.and_then(|loss| loss.high()),
            memory_loss: memory.map(|loss| loss.estimate),
            memory_loss_low: memory.and_then(|loss| loss.low()),
            memory_loss_high: memory.and_then(|loss| loss.high()),
            heuristic_loss: heuristic.map(|loss| loss.estimate),
            heuristic_loss_low: heuristic.and_then(|loss| loss.low()),
            heuristic_loss_high: heuristic.and_then(|loss| loss.high()),

            kind: kind.clone(),
            decisions: *decisions,
            agreement: agreement.map(|share| share.estimate),
            loss: loss.estimate,
            loss_low: loss.low(),
            loss_high: loss.high(),
            agreement_low: agreement.and_then(|share| share.low()),
            agreement_high: agreement.and_then(|share| share.high()),
            bot: source.bot.clone(),
            game: self.table.game.clone(),
            players: self.table.players() as u64,
            games: self.games,
            records: source.records.clone(),
            table: source.table,
            index: source.index,
            adviser: self.adviser().spec.clone(),
            adviser_version: self.adviser().version.clone(),
            samples: self.samples as u64,
            seed: self.table.seed,
            game_spec: self.table.game_spec.clone(),
            rules_checksum: self.table.rules_checksum.clone(),
            format: RESULTS_FORMAT,
            read_as: self.basis.read_as_text(),
            rounds_at_limit: self.basis.rounds_at_limit.unwrap_or(0),
            caveat: self.table.caveats.join(" "),
        }
    }
}
