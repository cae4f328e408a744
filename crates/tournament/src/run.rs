//! One table, played from Rust.

use crate::{By, Deals, Error, Experiment, Plan, Quiet, Registry, Results, Seating};

/// The settings of `cardlab run`, for use from Rust. They are checked by [`play`](Self::play).
///
/// ```
/// use cardlab_tournament::{Registry, Run};
///
/// let run = Run::new("beaver-gang", ["heuristic", "random"]).players(4).games(1000);
/// let best = &run.play(&Registry::new())?.rows()[0];
/// assert_eq!(best.bot, "heuristic");
/// # Ok::<(), cardlab_tournament::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Run {
    game: String,
    bots: Vec<String>,
    settings: Vec<(&'static str, String)>,
}

impl Run {
    /// A run of the game with this spec, with one of `bots` in each seat.
    pub fn new(game: &str, bots: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let bots = bots.into_iter().map(|bot| bot.as_ref().to_owned()).collect();
        Self { game: game.to_owned(), bots, settings: Vec::new() }
    }

    fn with(mut self, key: &'static str, value: impl ToString) -> Self {
        self.settings.push((key, value.to_string()));
        self
    }

    /// Repeats the last bot to fill so many seats.
    pub fn players(self, players: usize) -> Self {
        self.with("players", players)
    }

    /// The number of games, which is rounded up to whole blocks. The default is 10,000.
    pub fn games(self, games: u64) -> Self {
        self.with("games", games)
    }

    /// The seed, below 2^53. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        self.with("seed", seed)
    }

    /// The number of threads, which never changes a result. The default is all cores.
    pub fn threads(self, threads: usize) -> Self {
        self.with("threads", threads)
    }

    /// Whether the games of a block share their deals.
    pub fn deals(self, deals: Deals) -> Self {
        self.with("deals", deals)
    }

    /// Who sits where.
    pub fn seating(self, seating: Seating) -> Self {
        self.with("seating", seating)
    }

    /// What the results have a row for.
    pub fn by(self, by: By) -> Self {
        self.with("by", by)
    }

    /// Plays all games.
    pub fn play(&self, registry: &Registry) -> Result<Results, Error> {
        let mut experiment = Experiment::default();
        experiment.set("game", &self.game)?;
        experiment.set("bots", &self.bots.join(","))?;
        self.settings.iter().try_for_each(|(key, value)| experiment.set(key, value))?;
        let plan = Plan::new(registry, &experiment, Vec::new())?;
        let tallies =
            plan.play(0..plan.manifest.blocks(), experiment.options.threads(), &mut Quiet)?;
        Ok(tallies.results(&plan.manifest))
    }
}
