//! Whole numbers: their limits, and how people read them.

use std::ops::RangeInclusive;

use cardlab_engine::{InputError, MAX_PLAYERS, NumberError, excerpt, whole_number};

/// The most games of one table, and of one run.
pub const MAX_GAMES: u64 = 1_000_000_000_000;

/// A kind of whole number that users give.
#[derive(Clone, Debug)]
pub struct Count {
    /// What one is called: "number of games".
    noun: &'static str,
    range: RangeInclusive<u64>,
    /// What a long job counts in, if this is its size.
    units: Option<&'static str>,
}

/// The games of a table.
pub const GAMES: Count = Count::size("number of games", "games", MAX_GAMES);
/// The hands of a best reply.
pub const HANDS: Count = Count::size("number of hands", "hands", 10_000_000);
/// The decisions of a training.
pub const STEPS: Count = Count::size("number of steps", "steps", 1_000_000_000_000);
/// The pairs of playouts that value one move.
pub const PLAYOUTS: Count = Count::new("number of playouts", 0..=10_000);
/// JSON and R keep every seed below 2^53.
pub const SEED: Count = Count::new("seed", 0..=(1 << 53) - 1);
/// The threads of one command.
pub const THREADS: Count = Count::new("number of threads", 1..=1024);
/// The seats of a table.
pub const PLAYERS: Count = Count::new("number of players", 1..=MAX_PLAYERS as u64);
/// The number of a game at its table.
pub const SEAT: Count = Count::new("seat", 0..=MAX_PLAYERS as u64 - 1);
pub const INDEX: Count = Count::new("game's number", 0..=MAX_GAMES - 1);
/// The number of a table.
pub const TABLE: Count = Count::new("table's number", 1..=MAX_GAMES);
/// The parts of a job array, and the number of one.
pub const SHARDS: Count = Count::new("shard", 1..=1_000_000);

impl Count {
    /// A number within `range`.
    pub const fn new(noun: &'static str, range: RangeInclusive<u64>) -> Self {
        Self { noun, range, units: None }
    }

    const fn size(noun: &'static str, units: &'static str, most: u64) -> Self {
        Self { noun, range: 1..=most, units: Some(units) }
    }

    /// Reads one as users type it.
    pub fn parse(&self, text: &str) -> Result<u64, InputError> {
        self.judge(whole_number(text), text)
    }

    /// Checks one that came as a number.
    pub fn check(&self, number: u64) -> Result<u64, InputError> {
        self.judge(Ok(number.into()), &number.to_string())
    }

    fn judge(&self, number: Result<i128, NumberError>, text: &str) -> Result<u64, InputError> {
        let noun = self.noun;
        let least = *self.range.start();
        let most = *self.range.end();
        let cause = match (number, self.units) {
            (Ok(number), _) if (least.into()..=most.into()).contains(&number) => {
                return Ok(number as u64);
            }
            (Err(NumberError::Ambiguous), _) => {
                format!("is ambiguous: write the {noun} without a point")
            }
            (Ok(0), Some(units)) => format!("is too few {units}: the least is {least}"),
            (Ok(1..), Some(units)) => format!("is past the limit of {} {units}", grouped(most)),
            (_, Some(_)) => format!("is no {noun}: write 1000000, 1_000_000, 1e6, 1M or 50k"),
            (_, None) => format!("is no {noun}: that is a whole number from {least} to {most}"),
        };
        Err(InputError::new(format!("`{}` {cause}", excerpt(text))))
    }
}

/// `1,000,000`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

#[test]
fn counts_keep_to_their_limits() {
    assert_eq!(GAMES.parse("1e12"), Ok(MAX_GAMES));
    assert_eq!(SEED.parse("9007199254740991"), Ok((1 << 53) - 1));
    for text in ["", "0", "-4", "1.5", "1e13", "1e999999", "10.000"] {
        assert!(GAMES.parse(text).is_err(), "{text}");
    }
    assert!(SEED.parse("9007199254740992").is_err());
    assert!(THREADS.check(0).is_err());
}
