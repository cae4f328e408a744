//! The checks that every game must pass, your own too.

use std::collections::BTreeSet;

use crate::{
    Actions, Ending, Game, InputError, Match, Replay, Rng, RoundRecord, Seat, Seed, fixed_rounds,
};

/// A round of random play that is longer than this is taken never to end.
const MAX_ACTIONS: usize = 1_000_000;

macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        if !$holds {
            return Err(InputError::new(format!($($message)+)));
        }
    };
}

/// Plays `games` seeded games at random, and names the first contract of [`Game`] that is broken.
///
/// It checks that actions have distinct notations, that legal lists are in order and all other
/// actions refused, that [`Game::audit`] holds throughout, that rounds end, that play is
/// reproducible, and that each round's record replays to the same views, events and scores.
pub fn check<G: Game>(game: &G, games: u64) -> Result<(), InputError> {
    let all = game.all_actions();
    let notations: BTreeSet<String> = all.iter().map(ToString::to_string).collect();
    ensure!(notations.len() == all.len(), "two actions have the same notation");
    let is_word = |text: &String| !text.is_empty() && !text.contains(char::is_whitespace);
    ensure!(notations.iter().all(is_word), "an action's notation is empty or has a space");
    ensure!(game.info().players.contains(&game.players()), "the player count is out of range");
    ensure!(game.rounds() > 0, "a game needs a round");
    (0..games).try_for_each(|seed| {
        check_game(game, &all, seed).map_err(|error| error.within(format!("seed {seed}")))
    })
}

fn check_game<G: Game>(game: &G, all: &[G::Action], seed: u64) -> Result<(), InputError> {
    let mut events = Vec::new();
    let mut play = Match::new(game.clone(), Seed::new(seed), |event| events.push(event));
    let mut again = Match::new(game.clone(), Seed::new(seed), |_| {});
    let mut rng = Rng::new(!seed);
    loop {
        ensure!(game.phase(play.round()) < game.info().phases.len(), "a round's phase has no name");
        let mut states = vec![*play.state()];
        let mut actions = Vec::new();
        loop {
            ensure!(play.state() == again.state(), "one seed and one play gave two states");
            game.audit(play.state()).map_err(InputError::new)?;
            check_legal(&mut play, all)?;
            if play.to_act().is_none() {
                break;
            }
            ensure!(actions.len() < MAX_ACTIONS, "a round does not end");
            let action = play.legal().get(rng.below(play.legal().len()));
            play.play(action, |event| events.push(event));
            again.play(action, |_| {});
            actions.push(action);
            states.push(*play.state());
        }
        check_record(&play, &states, &actions, &events)?;
        let is_fixed = game.ending(&play.totals()) == Ending::Fixed;
        ensure!(
            is_fixed == fixed_rounds(game).is_some(),
            "`ending` is `Fixed` for some totals only"
        );
        let next = game.next_first_seat(play.first_seat(), play.state(), &play.totals());
        ensure!(next.index() < game.players(), "the next first seat is not at the table");
        events.clear();
        again.next_round(|_| {});
        if !play.next_round(|event| events.push(event)) {
            return Ok(());
        }
    }
}

fn check_legal<G: Game>(play: &mut Match<G>, all: &[G::Action]) -> Result<(), InputError> {
    let listed: Vec<G::Action> = play.legal().iter().collect();
    ensure!(listed.is_empty() == play.to_act().is_none(), "`legal` and `to_act` disagree");
    let at_table = |seat: Seat| seat.index() < play.game().players();
    ensure!(play.to_act().is_none_or(at_table), "the seat to act is not at the table");
    let in_order = all.iter().filter(|action| listed.contains(action));
    ensure!(in_order.eq(&listed), "{listed:?} is not in the order of `all_actions`");
    for &action in all {
        let accepted = play.legal().contains(action);
        ensure!(accepted == listed.contains(&action), "`contains` is wrong about `{action}`");
        if accepted {
            let mut next = play.clone();
            next.play(action, |_| {});
            play.game().audit(next.state()).map_err(InputError::new)?;
        }
    }
    Ok(())
}

fn check_record<G: Game>(
    play: &Match<G>,
    states: &[G::State],
    actions: &[G::Action],
    events: &[G::Event],
) -> Result<(), InputError> {
    let game = play.game();
    let scores = game.scores(play.state());
    ensure!(scores.len() == game.players(), "the scores are not one for each seat");
    let deal = game.record_deal(&states[0], events);
    let record =
        serde_json::to_value(RoundRecord::new(game, play.first_seat(), deal, actions, scores))
            .map_err(|error| InputError::new(format!("a round cannot be recorded: {error}")))?;

    let mut replayed = Vec::new();
    let mut retold = Vec::new();
    Replay::new(game.clone()).round(play.round(), &record, |state, new| {
        replayed.push(*state);
        retold.extend_from_slice(new);
    })?;
    ensure!(retold == events, "a replay gives other events");
    for (state, again) in states.iter().zip(&replayed) {
        let same = |seat| game.view(state, seat) == game.view(again, seat);
        ensure!(Seat::all(game.players()).all(same), "a replay gives other views");
    }
    Ok(())
}
