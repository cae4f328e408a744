//! What is said of one decision, in a terminal and on a page alike.

use cardlab_engine::one_line;
use cardlab_tournament::catalogue::Decision;
use cardlab_tournament::formats::as_written;
use cardlab_tournament::stats::Interval;
use cardlab_tournament::study::PERSON;

use super::analysis::Valuation;

pub(super) const NEGATIVE_LOSS: &str = "A loss below 0 is chance: a move that looked better in the \
    first worlds did worse in fresh ones. Such losses count in the sums too.";

/// One legal action, as a table of them shows it.
pub(super) struct Choice<'a> {
    pub action: &'a str,
    pub words: String,
    /// Its gain over the played action, or its value if none was played.
    pub points: Interval,
    /// `played`, `better` or nothing.
    pub mark: &'static str,
}

/// What a seat's choices in one game came to.
pub(super) struct SeatTotal {
    pub seat: usize,
    pub choices: usize,
    pub mistakes: usize,
    pub cost_of_mistakes: f64,
    /// Over all choices.
    pub loss: f64,
}

pub(super) fn rounded(points: f64) -> String {
    format!("{:.2}", as_written(points)).replace("-0.00", "0.00")
}

pub(super) fn signed(points: f64) -> String {
    format!("{:+.2}", as_written(points)).replace("-0.00", "+0.00")
}

pub(super) fn bounds(interval: &Interval, text: fn(f64) -> String) -> String {
    let both = |(low, high)| format!("{} to {}", text(low), text(high));
    interval.bounds.map_or("too few worlds".to_owned(), both)
}

pub(super) fn player(seat: usize, bot: &str) -> String {
    match bot {
        "" => format!("seat {seat}"),
        bot => format!("seat {seat} ({})", one_line(bot)),
    }
}

/// Who acts, at the start of a sentence.
fn actor(seat: usize, bot: &str) -> String {
    if bot == PERSON { "You".to_owned() } else { player(seat, bot).replacen('s', "S", 1) }
}

/// The verdict on a `decision` that has no values, in which `bot` did what `words` say.
pub(super) fn without_values(decision: &Decision, bot: &str, words: &str) -> String {
    let who = actor(decision.seat.index(), bot);
    match decision {
        _ if decision.legal.len() == 1 => format!("{who} had to {words}: there was no other move."),
        _ if decision.is_idle => {
            format!(
                "{who} chose to {words}. All only wait for the turn limit now, so this has no value."
            )
        }
        _ => format!("{who} chose to {words}. The analysis was asked only for other moves."),
    }
}

impl Valuation {
    /// Whether another action is shown to gain over the one played.
    pub fn is_mistake(&self) -> bool {
        self.loss.and_then(|loss| loss.low()).is_some_and(|low| low > 0.0)
    }

    pub(super) fn cost(&self) -> f64 {
        self.loss.map_or(0.0, |loss| loss.estimate)
    }

    fn place_of(&self, action: &str) -> Option<usize> {
        self.values.iter().position(|(other, _)| other == action)
    }

    /// The words for `action`. A shard may hold none.
    fn words_of(&self, action: &str) -> String {
        let words = self.place_of(action).and_then(|place| self.words.get(place));
        words.map_or_else(|| format!("play {action}"), |words| one_line(words))
    }

    /// The value of the played action, or of the best if none was played.
    pub(super) fn value(&self) -> Interval {
        let played = self.played.as_deref().and_then(|played| self.place_of(played));
        self.values[played.unwrap_or(0)].1
    }

    /// What was played, and whether another move was better, in sentences.
    pub fn verdict(&self) -> String {
        let Some(played) = &self.played else {
            return format!(
                "The record stops here. It seems best to {}.",
                self.words_of(&self.values[0].0)
            );
        };
        let who = actor(self.seat, &self.bot);
        let played = self.words_of(played);
        let judgement = match self.better.as_deref().zip(self.loss) {
            _ if self.values.len() == 1 => {
                return format!("{who} had to {played}: there was no other move.");
            }
            None => "No other move is clearly better.".to_owned(),
            Some((better, loss)) => {
                let better = self.words_of(better);
                let size = rounded(loss.estimate.abs());
                let bounds = bounds(&loss, rounded);
                if self.is_mistake() {
                    format!(
                        "That was a mistake: it was better to {better}, by {size} points ({bounds})."
                    )
                } else if loss.estimate > 0.0 {
                    format!(
                        "It may have been better to {better}, by {size} points, but that could be chance ({bounds})."
                    )
                } else {
                    format!(
                        "At first it looked better to {better}, but in fresh worlds that did {size} points worse."
                    )
                }
            }
        };
        format!("{who} chose to {played}. {judgement}")
    }

    /// Its actions, best first. The gain of the challenger is its loss, so that it is the verdict's.
    pub(super) fn choices(&self) -> Vec<Choice<'_>> {
        let mut choices = Vec::new();
        for (place, (action, value)) in self.values.iter().enumerate() {
            let gain = self.gains.get(place).copied();
            let gain = gain.unwrap_or(Interval::new(value.estimate - self.value().estimate, None));
            let (points, mark) = match self.loss.filter(|_| self.better.as_ref() == Some(action)) {
                _ if self.played.is_none() => (*value, ""),
                _ if self.played.as_ref() == Some(action) => (Interval::new(0.0, None), "played"),
                Some(loss) => (loss, if self.is_mistake() { "better" } else { "" }),
                None => (gain, ""),
            };
            choices.push(Choice { action, words: self.words_of(action), points, mark });
        }
        choices.sort_by(|a, b| b.points.estimate.total_cmp(&a.points.estimate));
        choices
    }

    /// The heading of the points of its [`choices`](Self::choices), and what they mean.
    pub(super) fn legend(&self) -> (&'static str, String) {
        let lead = "the seat's expected lead over the others' mean in this round";
        if self.played.is_none() {
            return ("value", format!("A value is {lead}."));
        }
        let value = self.value();
        let mut text = format!(
            "A gain is in points over the played move. After that move, {lead} is {} ({}).",
            signed(value.estimate),
            bounds(&value, signed)
        );
        if let Some(better) = &self.better {
            text += &format!(
                " The gain of {better} is from fresh worlds, since the best of many estimates is too high."
            );
        }
        ("gain", text)
    }
}

impl Choice<'_> {
    /// Its points and their interval.
    pub fn cells(&self) -> [String; 2] {
        match self.mark {
            "played" => Default::default(),
            _ => [signed(self.points.estimate), bounds(&self.points, signed)],
        }
    }
}

/// The mistakes among `decisions`, costliest first.
pub(super) fn mistakes(decisions: &[Valuation]) -> Vec<&Valuation> {
    let mut mistakes = Vec::from_iter(decisions.iter().filter(|each| each.is_mistake()));
    mistakes.sort_by(|a, b| b.cost().total_cmp(&a.cost()));
    mistakes
}

/// One for each of so many `seats` that has any of `decisions`.
pub(super) fn seat_totals(decisions: &[Valuation], seats: usize) -> Vec<SeatTotal> {
    let total = |seat| {
        let own = decisions.iter().filter(|each| each.seat == seat);
        let mistakes = own.clone().filter(|each| each.is_mistake());
        SeatTotal {
            seat,
            choices: own.clone().count(),
            mistakes: mistakes.clone().count(),
            cost_of_mistakes: mistakes.map(Valuation::cost).sum(),
            loss: own.map(Valuation::cost).sum(),
        }
    };
    (0..seats).map(total).filter(|total| total.choices > 0).collect()
}
