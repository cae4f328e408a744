//! A random sample of whole blocks from a file of any size, drawn in one pass.

use std::collections::BTreeMap;

use cardlab_engine::{InputError, Seed, excerpt};
use indexmap::IndexSet;
use serde::Deserialize;

use super::RecordFile;
use super::game::{RecordedBot, check_format, parse};
use crate::error::{Error, refusal};
use crate::formats::migration::spelled_out;
use crate::monitor::Monitor;

/// The most text that a sample may hold, in MiB.
const MAX_MIB: usize = 1024;
/// So many of a file's bots are named if the wanted one is not there.
const NAMED: usize = 30;
const LINES_A_REPORT: u64 = 256;

/// Which games to sample, and how many.
pub struct Wanted<'a> {
    pub bot: &'a str,
    pub table: Option<u64>,
    pub index: Option<u64>,
    pub games: u64,
    pub seed: Seed,
}

/// All of a record that the choice needs.
#[derive(Deserialize)]
struct Label {
    format: u64,
    game: String,
    seed: Option<u64>,
    table: Option<u64>,
    block: Option<u64>,
    index: u64,
    bots: Vec<String>,
    #[serde(default)]
    specs: Vec<RecordedBot>,
    #[serde(default)]
    unfinished: bool,
}

/// The lines of the games that share their deals. A run's tables do, at one seed.
pub type Block = Vec<Vec<u8>>;

pub struct Sample {
    /// In random order; never none.
    pub blocks: Vec<Block>,
    /// The wanted games in the whole file.
    pub population: u64,
    /// The games that were passed over, since a person left them.
    pub unfinished: u64,
}

/// The blocks with the lowest lots, as few as hold enough games.
#[derive(Default)]
struct Reservoir {
    blocks: BTreeMap<u64, Block>,
    games: u64,
    bytes: usize,
    /// The lowest lot that was thrown out.
    bar: Option<u64>,
}

impl Reservoir {
    fn offer(&mut self, lot: u64, line: &[u8], enough: u64) {
        if self.bar.is_some_and(|bar| lot >= bar) {
            return;
        }
        self.blocks.entry(lot).or_default().push(line.to_vec());
        self.games += 1;
        self.bytes += line.len();
        while let Some(last) = self.blocks.last_entry()
            && self.games - last.get().len() as u64 >= enough
        {
            let (lot, block) = last.remove_entry();
            self.games -= block.len() as u64;
            self.bytes -= block.iter().map(Vec::len).sum::<usize>();
            self.bar = Some(lot);
        }
    }
}

impl Sample {
    pub fn draw(
        file: &mut RecordFile,
        wanted: &Wanted<'_>,
        monitor: &mut dyn Monitor,
    ) -> Result<Self, Error> {
        let mut reservoir = Reservoir::default();
        let mut population = 0;
        let mut unfinished = 0;
        let mut setting = None;
        let mut first_bot = None;
        let mut others = IndexSet::new();
        for line in 0u64.. {
            if !file.advance().map_err(|error| file.here(error))? {
                break;
            } else if line.is_multiple_of(LINES_A_REPORT) {
                file.report(monitor)?;
            }
            let label: Label = parse(file.text()).map_err(|error| file.here(error))?;
            check_format(label.format).map_err(|error| file.here(error))?;
            if !wanted.admits(&label) {
                continue;
            } else if !label.bots.iter().any(|bot| bot == wanted.bot) {
                others.extend(label.bots.into_iter().take(NAMED.saturating_sub(others.len())));
                continue;
            }
            if label.unfinished {
                unfinished += 1;
                continue;
            }
            for (_, bot) in
                label.bots.iter().zip(&label.specs).filter(|(name, _)| *name == wanted.bot)
            {
                let bot = &RecordedBot { spec: spelled_out(&label.game, &bot.spec), ..bot.clone() };
                let first = first_bot.get_or_insert_with(|| bot.clone());
                if first != bot {
                    return Err(file.here(two_bots(wanted.bot, first, bot)).into());
                }
            }
            let own = (label.game, label.bots.len());
            let (game, players) = setting.get_or_insert_with(|| own.clone());
            if (&*game, *players) != (&own.0, own.1) {
                let cause = format!(
                    "it is of {} for {}, and an earlier game of {} for {players}. Their points do \
                     not add up: pick one --table",
                    excerpt(&own.0),
                    own.1,
                    excerpt(game)
                );
                return Err(file.here(InputError::new(cause)).into());
            }
            population += 1;
            let run = wanted.seed.child(label.seed.unwrap_or_default());
            let lot = run.child(label.block.unwrap_or(label.index)).rng().bits();
            reservoir.offer(lot, file.text(), wanted.games);
            if reservoir.bytes > MAX_MIB << 20 {
                return Err(refusal(format!(
                    "the sample is larger than the limit of {MAX_MIB} MiB: ask for fewer --games"
                )));
            }
        }
        let blocks: Vec<Block> = reservoir.blocks.into_values().collect();
        let cause = match (blocks.is_empty(), others.is_empty()) {
            (false, _) => return Ok(Self { blocks, population, unfinished }),
            (true, _) if unfinished > 0 => {
                InputError::new("all of its games are unfinished, and --bot needs whole games")
            }
            (true, true) => InputError::new("it has no such game"),
            (true, false) => {
                InputError::unknown("bot", wanted.bot, others.iter().map(|bot| excerpt(bot)))
            }
        };
        Err(cause.within(file.path.display()).into())
    }
}

fn two_bots(name: &str, first: &RecordedBot, other: &RecordedBot) -> InputError {
    let [first, other] = [first, other]
        .map(|bot| format!("`{}` (version {})", excerpt(&bot.spec), excerpt(&bot.version)));
    InputError::new(format!(
        "`{}` is {other} here, and {first} in an earlier game. The losses of two bots do not add \
         up: pick one --table, or split the file",
        excerpt(name)
    ))
}

impl Wanted<'_> {
    fn admits(&self, label: &Label) -> bool {
        self.table.is_none_or(|table| table == label.table.unwrap_or(1))
            && self.index.is_none_or(|index| index == label.index)
    }
}
