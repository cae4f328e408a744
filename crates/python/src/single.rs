//! One game in which Python moves for every seat.

use cardlab_engine::{Actions, InputError, PerSeat, Seat};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::encoding::{Encoding, Layout, with_game};
use crate::episode::{Episode, Reward, game_seed};
use crate::raise;

trait AnyEpisode: Send + Sync {
    fn shape(&self) -> (Layout, usize);
    fn reset(&mut self, seed: u64, number: u64);
    fn to_act(&self) -> Option<usize>;
    fn legal(&self) -> Vec<(usize, String)>;
    fn step(&mut self, number: i64, reward: Reward) -> Result<Vec<f32>, InputError>;
    fn observe(&mut self, seat: usize) -> (Vec<f32>, Vec<i8>);
    fn totals(&self) -> Vec<i32>;
    fn render(&self) -> String;
    fn deal_as(&mut self, round: &str) -> Result<(), InputError>;
}

impl<G: Encoding> AnyEpisode for Episode<G> {
    fn shape(&self) -> (Layout, usize) {
        (self.play.game().layout(), self.play.game().action_count())
    }

    fn reset(&mut self, seed: u64, number: u64) {
        *self = Self::new(
            self.play.game(),
            game_seed(seed, 0, number),
            Seat::all(self.play.game().players()),
        );
    }

    fn to_act(&self) -> Option<usize> {
        self.play.to_act().map(Seat::index)
    }

    fn legal(&self) -> Vec<(usize, String)> {
        let (legal, seat) = (self.play.legal(), self.play.to_act().unwrap_or_default());
        legal
            .iter()
            .map(|action| (self.play.game().action_number(action, seat), action.to_string()))
            .collect()
    }

    fn step(&mut self, number: i64, reward: Reward) -> Result<Vec<f32>, InputError> {
        let mut rewards = PerSeat::new(self.play.game().players());
        self.play.play(self.action(number)?, |event| self.log.push(event));
        if self.play.to_act().is_none() {
            self.end_round(reward, &mut rewards);
        }
        Ok(rewards.to_vec())
    }

    fn observe(&mut self, seat: usize) -> (Vec<f32>, Vec<i8>) {
        let (mut observation, mut mask) = (
            vec![0.0; self.play.game().observation_size()],
            vec![0; self.play.game().action_count()],
        );
        Self::observe(self, seat, &mut observation, &mut mask);
        (observation, mask)
    }

    fn totals(&self) -> Vec<i32> {
        self.play.totals().to_vec()
    }

    fn render(&self) -> String {
        let (play, game) = (&self.play, self.play.game());
        let seats = Seat::all(game.players()).map(|seat| {
            format!(
                "seat {seat}: {} (total {})\n",
                game.cards_of(play.state(), seat),
                play.totals()[seat]
            )
        });
        let turn = play.to_act().map_or("The game is over.".to_owned(), |seat| {
            format!("Seat {seat} is to act, and knows:\n{}", game.picture(&play.view(seat), true))
        });
        format!(
            "Round {} of {}\n{}{turn}\n",
            play.round() + 1,
            game.rounds(),
            seats.collect::<String>()
        )
    }

    fn deal_as(&mut self, round: &str) -> Result<(), InputError> {
        let mut deal = serde_json::from_str(round)
            .map_err(|error| InputError::new(format!("the deal is not valid: {error}")))?;
        let mut log = Vec::new();
        let state = self
            .play
            .game()
            .restore(0, self.play.first_seat(), &mut deal, |event| log.push(event))?;
        (self.play, self.log) = (self.play.clone().with_state(state), log);
        Ok(())
    }
}

/// The game behind a PettingZoo environment.
#[pyclass(module = "cardlab._core")]
pub struct Single {
    episode: Box<dyn AnyEpisode>,
    players: usize,
    reward: Reward,
}

type Arrays<'py> = (Bound<'py, PyArray1<f32>>, Bound<'py, PyArray1<i8>>);

#[pymethods]
impl Single {
    #[new]
    fn new(game: &str, players: usize, reward: &str) -> PyResult<Self> {
        let episode: Box<dyn AnyEpisode> = with_game!(game, G => {
            Box::new(Episode::new(&G::from_spec(game, players).map_err(raise)?, game_seed(0, 0, 0), Seat::all(players)))
        });
        Ok(Self { episode, players, reward: Reward::named(reward).map_err(raise)? })
    }

    /// The observation's layout, and the number of actions.
    fn shape(&self) -> (Layout, usize) {
        self.episode.shape()
    }

    /// `deal` gives the first round's cards, as JSON with the keys of a record.
    fn reset(&mut self, seed: u64, number: u64, deal: Option<&str>) -> PyResult<()> {
        self.episode.reset(seed, number);
        deal.map_or(Ok(()), |deal| self.episode.deal_as(deal).map_err(raise))
    }

    fn to_act(&self) -> Option<usize> {
        self.episode.to_act()
    }

    fn legal(&self) -> Vec<(usize, String)> {
        self.episode.legal()
    }

    /// Returns each seat's reward.
    fn step(&mut self, action: i64) -> PyResult<Vec<f32>> {
        self.episode.step(action, self.reward).map_err(raise)
    }

    fn observe<'py>(&mut self, py: Python<'py>, seat: usize) -> PyResult<Arrays<'py>> {
        if seat >= self.players {
            return Err(raise(InputError::new(format!("there is no seat {seat}"))));
        }
        let (observation, mask) = self.episode.observe(seat);
        Ok((PyArray1::from_vec(py, observation), PyArray1::from_vec(py, mask)))
    }

    fn totals(&self) -> Vec<i32> {
        self.episode.totals()
    }

    fn render(&self) -> String {
        self.episode.render()
    }
}
