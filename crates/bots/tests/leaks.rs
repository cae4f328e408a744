//! The conformance checks find a view that shows too much.

use std::fmt;

use cardlab_bots::{Tracker, check_with_tracker};
use cardlab_engine::{ActionList, Game, GameInfo, Goal, InputError, PerSeat, Rng, Seat, Settings};
use serde::{Deserialize, Serialize};

/// Seat 0 guesses the coin of seat 1, which its view may give away.
#[derive(Clone, Debug)]
struct Guessing {
    leaks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Round {
    coin: Option<bool>,
    guess: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
struct Tossed(bool);

impl fmt::Display for Tossed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

fn toss(coin: bool, mut events: impl FnMut(Tossed)) -> Round {
    events(Tossed(coin));
    Round { coin: Some(coin), guess: None }
}

impl Game for Guessing {
    const INFO: GameInfo = GameInfo::new("guessing", 2..=2, Goal::Most);
    type State = Round;
    type View = Round;
    type Action = bool;
    type Actions = ActionList<bool, 2>;
    type Event = Tossed;
    type Deal = Round;

    fn new(_: usize, _: &Settings) -> Result<Self, InputError> {
        Ok(Self { leaks: false })
    }

    fn players(&self) -> usize {
        2
    }

    fn rounds(&self) -> usize {
        1
    }

    fn all_actions(&self) -> Vec<bool> {
        vec![false, true]
    }

    fn deal(&self, _: usize, _: Seat, mut chance: Rng, events: impl FnMut(Tossed)) -> Round {
        toss(chance.below(2) == 1, events)
    }

    fn to_act(&self, state: &Round) -> Option<Seat> {
        state.guess.is_none().then_some(Seat::new(0))
    }

    fn legal(&self, state: &Round) -> Self::Actions {
        [false, true].into_iter().filter(|_| state.guess.is_none()).collect()
    }

    fn play_unchecked(&self, state: &mut Round, guess: bool, _: impl FnMut(Tossed)) {
        state.guess = Some(guess);
    }

    fn scores(&self, state: &Round) -> PerSeat<i32> {
        PerSeat::from_fn(2, |seat| i32::from((state.coin == state.guess) == (seat.index() == 0)))
    }

    fn view(&self, state: &Round, seat: Seat) -> Round {
        Round { coin: state.coin.filter(|_| self.leaks || seat.index() == 1), ..*state }
    }

    fn sees(seat: Seat, _: &Tossed) -> bool {
        seat.index() == 1
    }

    fn record_deal(&self, dealt: &Round, _: &[Tossed]) -> Round {
        *dealt
    }

    fn restore(
        &self,
        _: usize,
        _: Seat,
        deal: &mut Round,
        events: impl FnMut(Tossed),
    ) -> Result<Round, InputError> {
        Ok(toss(deal.coin == Some(true), events))
    }
}

#[derive(Clone)]
struct Worlds {
    copies_the_view: bool,
}

impl Tracker<Guessing> for Worlds {
    fn sample(&self, _: &Guessing, view: &Round, rng: &mut Rng) -> Round {
        let seen = view.coin.filter(|_| self.copies_the_view);
        Round { coin: seen.or(Some(rng.below(2) == 1)), ..*view }
    }
}

#[test]
fn a_leak_is_found_whether_or_not_the_tracker_uses_it() {
    let check = |leaks, copies_the_view| {
        check_with_tracker(&Guessing { leaks }, |_| Worlds { copies_the_view }, 20)
    };
    assert_eq!(check(false, false), Ok(()));
    assert!(check(true, false).unwrap_err().to_string().contains("shows a hidden card"));
    assert!(check(true, true).unwrap_err().to_string().contains("what no event told"));
}
