//! A study of one's own: how often does each bot knock in Beaver Gang, and what does it bring?
//!
//! ```text
//! cargo run --release --example own_study -- knocks --game beaver-gang --bots mc,memory,heuristic,random
//! ```
//!
//! It says what one block of games adds to a tally, and what a tally means. cardlab adds the
//! command with its help, experiment files, threads, progress, `--resume`, `--shard`, `merge` and
//! `--out`.

use std::fmt;
use std::process::ExitCode;

use cardlab::beaver_gang::{BeaverGang, Event};
use cardlab::study::{
    Count, Csv, CsvRow, Job, Manifest, Ratio, Request, Segment, Study, StudyKind, Summary, Tallies,
    Tally, Task, TaskOutput, Usage, Work, execution_settings, restore, study, table_settings,
};
use cardlab::{Error, GameRecord, Interval, Registry, Seat};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const POINTS: Count = Count::new("number of points", 0..=100);

study! {
    /// The settings of the command `knocks`.
    struct Knocks;
    table_settings: [game, bots, players, games, seed, deals];
    struct Options {
        /// A knock succeeds if every other seat scores at least so many points more.
        margin: u64 in POINTS = "0",
    }
    execution_settings: [threads, out, resume, restart, shard];
}

impl Study for Knocks {
    type Findings = Habits;
    const USAGE: Usage = Usage::new("knocks", "Count each bot's knocks, and how many succeed");

    fn job(request: Request<'_>) -> Result<Job, Error> {
        let margin = Options::read(&request.given.values)?.margin() as i32;
        request.job_at_table(Counting { margin })
    }

    fn restore(stored: Option<&Value>) -> Option<Box<dyn Work>> {
        restore::<Counting>(stored)
    }
}

/// A unit of work is a block. Its games share their deals, so its sums are one observation.
#[derive(Serialize, Deserialize)]
struct Counting {
    margin: i32,
}

/// One bot's sums in one block.
#[derive(Clone, Copy, Default)]
struct Sums {
    seats: i64,
    knocks: i64,
    successes: i64,
}

impl Counting {
    /// The sums of each seat in one game.
    fn count(&self, game: &GameRecord) -> Result<Vec<Sums>, Error> {
        let mut knocks = Vec::new();
        let rounds = game.replay::<BeaverGang>(|step| {
            for event in step.events {
                if let Event::Knocked { seat } = *event {
                    knocks.push((step.round, seat));
                }
            }
        })?;
        let mut sums = vec![Sums { seats: 1, ..Sums::default() }; game.bots.len()];
        for (round, knocker) in knocks {
            let scores = rounds[round];
            let mut others = Seat::all(sums.len()).filter(|&seat| seat != knocker);
            let succeeds = others.all(|seat| scores[seat] >= scores[knocker] + self.margin);
            sums[knocker.index()].knocks += 1;
            sums[knocker.index()].successes += i64::from(succeeds);
        }
        Ok(sums)
    }
}

impl Work for Counting {
    fn name(&self) -> &'static str {
        "knocks"
    }

    fn segments(&self, manifest: &Manifest) -> Vec<Segment> {
        vec![Segment::of_table(&manifest.tables[0], 0)]
    }

    /// The tally has two ratios for each bot: knocks a game, and successes a knock.
    fn play(&self, mut task: Task<'_>) -> Result<TaskOutput, Error> {
        let bots = &task.table().bots;
        let mut tally = Tally::new(0);
        tally.ratios = vec![Ratio::default(); 2 * bots.len()];
        for block in task.piece.units.clone() {
            let mut seats = Vec::new();
            for game in task.play_block(block)? {
                seats.extend(game.bots.clone().into_iter().zip(self.count(&game)?));
            }
            for (bot, ratios) in bots.iter().zip(tally.ratios.chunks_mut(2)) {
                let own = seats.iter().filter(|(name, _)| *name == bot.name);
                let sum = |part: fn(&Sums) -> i64| own.clone().map(|(_, sums)| part(sums)).sum();
                ratios[0].add(sum(|sums| sums.knocks), sum(|sums| sums.seats));
                ratios[1].add(sum(|sums| sums.successes), sum(|sums| sums.knocks));
            }
        }
        Ok(tally.into())
    }

    fn findings(&self, manifest: &Manifest, tallies: &Tallies) -> Box<dyn Summary> {
        let ratios = tallies.segments[0].ratios.chunks(2);
        let habits = manifest.tables[0].bots.iter().zip(ratios).map(|(bot, ratios)| Habit {
            bot: bot.name.clone(),
            knocks: ratios[0].mean(1.0),
            success: ratios[1].share(1.0),
        });
        Box::new(Habits(habits.collect()))
    }
}

struct Habit {
    bot: String,
    knocks: Option<Interval>,
    success: Option<Interval>,
}

struct Habits(Vec<Habit>);

/// A row of the CSV.
#[derive(Default, Serialize)]
struct Row {
    bot: String,
    measure: &'static str,
    value: Option<f64>,
    value_low: Option<f64>,
    value_high: Option<f64>,
}

impl CsvRow for Row {}

impl Summary for Habits {
    fn csv(&self) -> Csv {
        let rows = self.0.iter().flat_map(|Habit { bot, knocks, success }| {
            [("knocks", knocks), ("success", success)].map(|(measure, value)| Row {
                bot: bot.clone(),
                measure,
                value: value.map(|value| value.estimate),
                value_low: value.and_then(|value| value.low()),
                value_high: value.and_then(|value| value.high()),
            })
        });
        Csv::of(&rows.collect::<Vec<_>>())
    }
}

impl fmt::Display for Habits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |value: &Option<Interval>| match *value {
            Some(Interval { estimate, bounds: Some((low, high)), .. }) => {
                format!("{estimate:.3} ({low:.3} to {high:.3})")
            }
            _ => "too few".to_owned(),
        };
        writeln!(f, "Knocks a game, and the share that succeed, with 95% intervals:")?;
        self.0.iter().try_for_each(|Habit { bot, knocks, success }| {
            writeln!(f, "{bot:>12}  {}  {}", text(knocks), text(success))
        })
    }
}

fn main() -> ExitCode {
    cardlab::main_with(Registry::new(), &[StudyKind::of::<Knocks>()])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn knocks() -> Knocks {
        Knocks::default().game("beaver-gang").bots(["memory", "random"]).players(4).games(400)
    }

    #[test]
    fn every_round_has_one_knocker_and_chance_is_a_poor_judge() {
        let Habits(habits) = knocks().play(&Registry::new()).unwrap();
        let [memory, random] = [0, 1].map(|bot| habits[bot].knocks.unwrap().estimate);
        assert!((memory + 3.0 * random - 4.0).abs() < 1e-9);
        let [memory, random] = [0, 1].map(|bot| habits[bot].success.unwrap().estimate);
        assert!(random < 0.35 && memory > 0.4);
    }

    #[test]
    fn threads_change_nothing_and_its_own_setting_counts() {
        let csv = |knocks: Knocks| knocks.play(&Registry::new()).unwrap().csv().text;
        assert_eq!(csv(knocks().threads(1)), csv(knocks().threads(3)));
        assert_ne!(csv(knocks()), csv(knocks().margin(5)));
        assert!(knocks().margin(101).play(&Registry::new()).is_err());
    }
}
