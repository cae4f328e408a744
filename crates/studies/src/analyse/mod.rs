//! `analyse`: what each move of a recorded game was worth, and where a bot loses points.

mod analysis;
mod basis;
mod chapter;
mod habits;
mod losses;
mod moves;
mod page;
mod rows;
mod subject;
mod summary;
mod text;
mod valuer;
mod verdict;

use std::path::Path;

use cardlab_engine::{InputError, Seed};
use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::execute::{Work, restore};
use cardlab_tournament::formats::{Position, RecordFile, Sample, Wanted};
use cardlab_tournament::settings::count::{Count, INDEX, SEAT, TABLE};
use cardlab_tournament::settings::{BotSpec, Draft, TableSettings, Text, Written};
use cardlab_tournament::study::{Input, Job, Request, Study, Usage};
use cardlab_tournament::tables::{Plan, Purpose};
use cardlab_tournament::{execution_settings, study, table_settings};
use serde_json::Value;

pub use self::analysis::{Analysis, Loss, Valuation};
pub use self::habits::Habit;
use self::losses::Losses;
use self::moves::{Moves, Scope};
use self::summary::is_page;
pub use self::valuer::HINT_SAMPLES;
use self::valuer::SAMPLES_FOR_MANY;

const ROUND: Count = Count::new("round's number", 1..=u32::MAX as u64);
const MOVE: Count = Count::new("move's number", 1..=u32::MAX as u64);
const SAMPLES: Count = Count::new("number of samples", 1..=1_000_000);
const SAMPLED_GAMES: Count = Count::new("number of games", 1..=1_000_000);

study! {
    /// The settings of `cardlab analyse`. They are checked by [`play`](Self::play).
    ///
    /// It values the decision at which a position stops, or else each choice of one game. With
    /// [`bot`](Self::bot) it adds up that bot's losses over many games.
    pub struct Analyse;
    table_settings: [seed = "Decides the worlds, and the sample of games."];
    struct Options {
        /// The game's number, from 0. Without it, the first game is taken.
        index: u64 in INDEX,
        /// Only games of the table with this number, from 1.
        table: u64 in TABLE,
        /// Only the round with this number, from 1.
        round: u64 in ROUND,
        /// Only the move with this number in its round, from 1.
        move_number as "move": u64 in MOVE,
        /// Only the moves of this seat, from 0.
        seat: u64 in SEAT,
        /// Add up the losses and habits of the player that has this name in the records. In games saved by
        /// `play`, you are `you`.
        bot: Text,
        /// How many of that bot's games to sample, rounded up to whole blocks.
        games: u64 in SAMPLED_GAMES = "200",
        /// How all seats are taken to play on: as `net` or as a rule-based bot. Unless it is given,
        /// that is `net` at the tables of its training, and else `memory`.
        adviser: BotSpec,
        /// The worlds for each decision. Unless it is given, that is 2,000 for one decision, and
        /// 128 for each of many.
        samples: u64 in SAMPLES,
    }
    execution_settings: [
        threads, out = "Write a CSV, or to FILE.html the game as a page. A - is standard output.",
        resume, restart, shard,
    ];
}

impl Analyse {
    /// An analysis of a file of records, or of a position.
    pub fn new(file: impl AsRef<Path>) -> Self {
        let mut analyse = Self::default();
        analyse.0.file = Some(file.as_ref().to_owned());
        analyse
    }
}

impl Study for Analyse {
    type Findings = Analysis;
    const USAGE: Usage = Usage {
        aliases: &["analyze"],
        input: Input::Records,
        examples: &[
            "cardlab analyse games.jsonl --index 17 --round 3 --move 9",
            "cardlab analyse games.jsonl --index 17 --out game.html",
            "cardlab analyse games.jsonl --bot memory --out losses.csv",
            "cardlab analyse saved.jsonl --bot you",
            "cardlab analyse position.json",
        ],
        ..Usage::new(
            "analyse",
            "Value the moves of a game or a position, or find where a bot loses points",
        )
    };

    fn job(request: Request<'_>) -> Result<Job, Error> {
        let options = Options::read(&request.given.values)?;
        let path =
            request.given.file.as_deref().ok_or_else(|| refusal("an analysis needs a file"))?;
        let is_page = request.execution.out.as_deref().is_some_and(is_page);
        if options.bot.is_none() && options.games.is_some() {
            return Err(refusal("--games needs --bot"));
        } else if options.bot.is_some() && options.round.or(options.move_number).is_some() {
            return Err(refusal("--bot adds up whole games, and cannot go with --round or --move"));
        } else if is_page && (options.bot.is_some() || request.execution.shard.is_some()) {
            return Err(refusal(
                "a page shows one whole game, and cannot go with --bot or --shard",
            ));
        }
        match &options.bot {
            Some(bot) => options.of_bot(request, path, bot),
            None => options.of_game(request, path, is_page),
        }
    }

    fn restore(stored: Option<&Value>) -> Option<Box<dyn Work>> {
        restore::<Moves>(stored).or_else(|| restore::<Losses>(stored))
    }
}

impl Options {
    fn of_game(&self, request: Request<'_>, path: &Path, is_page: bool) -> Result<Job, Error> {
        let position =
            Position::find(&mut RecordFile::open(path)?, self.table, self.index, request.monitor)?;
        let plan = self.plan(&request, path, &position)?;
        let scope = Scope { round: self.round, number: self.move_number, seat: self.seat, is_page };
        let place = format!("{}, game {}", path.display(), position.index);
        let moves = Moves::new(&plan, position, scope, self.samples);
        Ok(request.job(plan, moves.map_err(|error| error.within(place))?))
    }

    fn of_bot(&self, request: Request<'_>, path: &Path, bot: &str) -> Result<Job, Error> {
        let seed = Seed::new(request.table()?.seed()).child(Purpose::Analyse as u64).child(0);
        let wanted =
            Wanted { bot, table: self.table, index: self.index, games: self.games(), seed };
        let sample = Sample::draw(&mut RecordFile::open(path)?, &wanted, request.monitor)?;
        let place = |error: InputError| error.within(path.display());
        let mut plan =
            self.plan(&request, path, &Position::parse(&sample.blocks[0][0]).map_err(place)?)?;
        if sample.unfinished > 0 {
            plan.notes.push(format!("unfinished games are left out: {}", sample.unfinished));
        }
        let samples = self.samples.map_or(SAMPLES_FOR_MANY, |samples| samples as usize);
        let losses =
            Losses::new(&plan, path, &wanted, self.seat, sample, samples).map_err(place)?;
        Ok(request.job(plan, losses))
    }

    /// One table of the record's game, with the adviser in every seat.
    fn plan(
        &self,
        request: &Request<'_>,
        path: &Path,
        position: &Position,
    ) -> Result<Plan, InputError> {
        let settings = TableSettings {
            seed: request.table()?.seed,
            players: Some(Written::new(position.players())),
            ..TableSettings::default()
        };
        let mut draft =
            Draft { game: Written::new(position.game.as_str()), settings, ..Draft::default() };
        let mut plan = request.plan(Purpose::Analyse)?;
        let rules = plan.rules(request.catalogue(), &draft, true);
        let rules = rules.map_err(|error| error.within(path.display()))?;
        let last = position.players() as u64 - 1;
        if let Some(seat) = self.seat.filter(|&seat| seat > last) {
            return Err(InputError::new(format!(
                "there is no seat {seat}: the seats are 0 to {last}"
            )));
        }
        draft.bots =
            vec![self.adviser.clone().unwrap_or_else(|| Written::new(rules.usual_adviser()))];
        let participants = plan.participants(rules.as_ref(), &draft)?;
        rules.advising(&participants[0], &[], 1)?;
        plan.add(rules, &participants, &draft)?;
        Ok(plan)
    }
}
