//! What is measured of a variant, with the words that explain it.

use std::fmt;

use cardlab_tournament::formats::as_written;

/// The shares of its choices, in percent, that a careless seat makes at random.
const CARELESS: [u32; 3] = [10, LUCK_FROM, 100];
pub(super) const LUCK_FROM: u32 = 25;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Measure {
    Rounds,
    Turns,
    RoundsAtLimit,
    Ties,
    Comebacks,
    LeadChanges,
    FirstSeatAdvantage,
    SeatWins(usize),
    SeatScore(usize),
    Careless(u32),
    Luck,
    Without(String),
    HalfTrained,
}

/// Measures that are shown together, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Group {
    Length,
    Suspense,
    Seats,
    Luck,
    Actions,
    Training,
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rounds => f.write_str("rounds"),
            Self::Turns => f.write_str("turns"),
            Self::RoundsAtLimit => f.write_str("rounds-at-limit"),
            Self::Ties => f.write_str("ties"),
            Self::Comebacks => f.write_str("comebacks"),
            Self::LeadChanges => f.write_str("lead-changes"),
            Self::FirstSeatAdvantage => f.write_str("first-seat-advantage"),
            Self::SeatWins(seat) => write!(f, "seat-{seat}-wins"),
            Self::SeatScore(seat) => write!(f, "seat-{seat}-score"),
            Self::Careless(percent) => write!(f, "careless-{percent}"),
            Self::Luck => f.write_str("luck"),
            Self::Without(verb) => write!(f, "without-{verb}"),
            Self::HalfTrained => f.write_str("half-trained"),
        }
    }
}

impl Measure {
    /// All of a variant with so many `players` and these `verbs`, in the order of the CSV.
    pub fn all(players: usize, verbs: &[String]) -> Vec<Self> {
        let mut all = vec![Self::Rounds, Self::Turns, Self::RoundsAtLimit];
        all.extend([Self::Ties, Self::Comebacks, Self::LeadChanges, Self::FirstSeatAdvantage]);
        all.extend((0..players).map(Self::SeatWins));
        all.extend((0..players).map(Self::SeatScore));
        all.extend(CARELESS.map(Self::Careless));
        all.push(Self::Luck);
        all.extend(verbs.iter().cloned().map(Self::Without));
        all.push(Self::HalfTrained);
        all
    }

    pub fn parse(name: &str, players: usize) -> Option<Self> {
        let verbs = Vec::from_iter(name.strip_prefix("without-").map(str::to_owned));
        Self::all(players, &verbs).into_iter().find(|measure| measure.to_string() == name)
    }

    pub fn group(&self) -> Group {
        match self {
            Self::Rounds | Self::Turns | Self::RoundsAtLimit => Group::Length,
            Self::Ties | Self::Comebacks | Self::LeadChanges => Group::Suspense,
            Self::FirstSeatAdvantage | Self::SeatWins(_) | Self::SeatScore(_) => Group::Seats,
            Self::Careless(_) | Self::Luck => Group::Luck,
            Self::Without(_) => Group::Actions,
            Self::HalfTrained => Group::Training,
        }
    }

    /// Whether it is the win rate of one seat, and so has a par.
    pub fn is_win_rate(&self) -> bool {
        matches!(self, Self::SeatWins(_) | Self::Careless(_) | Self::Without(_) | Self::HalfTrained)
    }

    /// Whether it lies from 0 to 1, and is shown in percent.
    pub fn is_share(&self) -> bool {
        self.is_win_rate() || matches!(self, Self::RoundsAtLimit | Self::Ties | Self::Comebacks)
    }

    /// What a value is multiplied by for people to read.
    pub fn scale(&self) -> f64 {
        if self.is_share() || *self == Self::FirstSeatAdvantage { 100.0 } else { 1.0 }
    }

    /// Its name, with the unit in which it is shown.
    pub fn heading(&self) -> String {
        match self {
            Self::FirstSeatAdvantage => format!("{self} (% points)"),
            _ if self.is_share() => format!("{self} (%)"),
            _ => self.to_string(),
        }
    }

    /// A value or a difference in that unit.
    pub fn text(&self, value: f64) -> String {
        let decimals = match self {
            Self::LeadChanges => 3,
            Self::SeatScore(_) if value.abs() < 1.0 => 3,
            Self::Rounds | Self::Luck => 2,
            _ => 1,
        };
        let text = format!("{:.decimals$}", self.scale() * as_written(value));
        if text.parse() == Ok(0.0) { text.replace('-', "") } else { text }
    }
}

impl Group {
    pub const ALL: [Self; 6] =
        [Self::Length, Self::Suspense, Self::Seats, Self::Luck, Self::Actions, Self::Training];

    pub fn title(self) -> &'static str {
        match self {
            Self::Length => "How long is a game?",
            Self::Suspense => "Does it stay open?",
            Self::Seats => "Are the seats fair?",
            Self::Luck => "How much is luck?",
            Self::Actions => "Does each kind of action matter?",
            Self::Training => "Were the players trained enough?",
        }
    }

    /// What its measures mean.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Length => {
                "`rounds` and `turns` are those of a whole game, with the turns of all seats together. \
                 `rounds-at-limit` is the share of rounds that a limit on turns had to end."
            }
            Self::Suspense => {
                "`ties` is the share of games with several winners. `comebacks` is the win rate of a seat that \
                 does not lead halfway through the rounds. `lead-changes` is how often in a game one seat \
                 takes the lead from another."
            }
            Self::Seats => {
                "Seat 0 is the first round's dealer or starter, and seat K is K places to its left. Each has \
                 its win rate and its total score. `first-seat-advantage` is seat 0's win rate less par, the \
                 win rate of equal seats, in percentage points."
            }
            Self::Luck => {
                "`careless-N` is the win rate of one seat that makes N% of its choices at random. `luck` is \
                 `careless-25` over par: 1 if care is worth nothing, and 0 if the careless never win."
            }
            Self::Actions => {
                "`without-KIND` is the win rate of one seat that avoids that kind of action whenever it can. \
                 The further it is below par, the more the action matters."
            }
            Self::Training => {
                "`half-trained` is the win rate of one seat with the network from halfway through its last \
                 training. If that is well below par, the players were still improving."
            }
        }
    }
}
