//! The checks that a game with a [`Tracker`] can pass beyond the others: its views hide cards.

use std::collections::HashMap;
use std::fmt::Debug;

use cardlab_engine::{Actions, Game, InputError, Match, Rng, Seat, Seed, conformance};

use serde::Serialize;
use serde_json::Value;

use crate::api::Tracker;
use crate::table::Listener;

/// The worlds that are sampled for each decision.
const WORLDS: usize = 4;
/// Longer histories hardly ever come twice.
const LONGEST_HISTORY: usize = 16;

/// A message lists so many differences between two views.
const LISTED: usize = 5;

/// Does all that [`check`](conformance::check) does, and tests that a view hides what it should.
///
/// At each decision, a world from the seat's tracker must be sound, and give the seat the true
/// view and legal actions: so the view holds none of the cards that the tracker deals anew. And
/// two rounds that a seat's events do not tell apart must give it equal views.
pub fn check_with_tracker<G: Game, T: Tracker<G>>(
    game: &G,
    tracker: impl Fn(&G) -> T,
    games: u64,
) -> Result<(), InputError> {
    conformance::check(game, games)?;
    let mut views = HashMap::new();
    (0..games).try_for_each(|seed| {
        check_game(game, &tracker(game), seed, &mut views)
            .map_err(|cause| InputError::new(format!("seed {seed}: {cause}")))
    })
}

/// All that a seat may know of a round.
#[derive(PartialEq, Eq, Hash)]
struct History<E> {
    round: usize,
    first: Seat,
    seat: Seat,
    actions: Vec<String>,
    seen: Vec<E>,
}

fn check_game<G: Game>(
    game: &G,
    tracker: &impl Tracker<G>,
    seed: u64,
    views: &mut HashMap<History<G::Event>, G::View>,
) -> Result<(), String> {
    let mut rng = Rng::new(!seed);
    let mut log = Vec::new();
    let mut play = Match::new(game.clone(), Seed::new(seed), |event| log.push(event));
    let mut trackers = vec![tracker.clone(); game.players()];
    let mut is_fresh = true;
    loop {
        let mut listeners: Vec<_> = Seat::all(game.players()).map(Listener::new).collect();
        let mut actions = Vec::new();
        loop {
            for (tracker, listener) in trackers.iter_mut().zip(&mut listeners) {
                listener.news::<G>(&log).for_each(|event| tracker.observe(event));
            }
            let Some(seat) = play.to_act() else { break };
            let view = play.view(seat);
            for _ in 0..WORLDS {
                check_world(&play, seat, &trackers[seat.index()].sample(game, &view, &mut rng))?;
            }
            if is_fresh && actions.len() <= LONGEST_HISTORY {
                let history = History {
                    round: play.round(),
                    first: play.first_seat(),
                    seat,
                    actions: actions.clone(),
                    seen: Listener::new(seat).news::<G>(&log).copied().collect(),
                };
                let other = *views.entry(history).or_insert(view);
                if other != view {
                    let differences = differences(&view, &other);
                    return Err(format!("a view shows what no event told its seat: {differences}"));
                }
            }
            let action = play.legal().get(rng.below(play.legal().len()));
            play.play(action, |event| log.push(event));
            actions.push(action.to_string());
        }
        log.clear();
        let end = *play.state();
        if !play.next_round(|event| log.push(event)) {
            return Ok(());
        }
        is_fresh = !shows_earlier_rounds(&play, &end);
    }
}

/// Whether a view of the round that has just been dealt holds anything of the rounds up to `end`,
/// which the events of this round need not tell again.
fn shows_earlier_rounds<G: Game>(play: &Match<G>, end: &G::State) -> bool {
    let game = play.game();
    let (round, first) = (play.round(), play.first_seat());
    let fresh = game.deal(round, first, Rng::new(0), |_| {});
    let following = game.deal_after(end, play.standings(), round, first, Rng::new(0), |_| {});
    Seat::all(game.players()).any(|seat| game.view(&fresh, seat) != game.view(&following, seat))
}

fn check_world<G: Game>(play: &Match<G>, seat: Seat, world: &G::State) -> Result<(), String> {
    let game = play.game();
    game.audit(world).map_err(|cause| format!("a sampled world is not sound: {cause}"))?;
    let truth = play.view(seat);
    let sampled = game.view(world, seat);
    if sampled != truth {
        let differences = differences(&truth, &sampled);
        return Err(format!(
            "a view shows a hidden card, or the tracker changes a seen one: {differences}"
        ));
    }
    let has_same_choice =
        game.to_act(world) == Some(seat) && game.legal(world).iter().eq(play.legal().iter());
    if has_same_choice { Ok(()) } else { Err("the legal actions depend on a hidden card".into()) }
}

/// Where two views differ: in their JSON, or else in the first line of their debug text that does.
fn differences<V: Debug + Serialize>(one: &V, other: &V) -> String {
    let json = |view| serde_json::to_value(view).unwrap_or_default();
    let mut found = Vec::new();
    compare("view", &json(one), &json(other), &mut found);
    if found.is_empty() {
        let [one, other] = [one, other].map(|view| format!("{view:#?}"));
        let lines = one.lines().zip(other.lines()).find(|(a, b)| a != b);
        found.extend(lines.map(|(a, b)| format!("`{}` against `{}`", a.trim(), b.trim())));
    }
    found.truncate(LISTED);
    found.join(", ")
}

fn compare(path: &str, one: &Value, other: &Value, found: &mut Vec<String>) {
    match (one, other) {
        _ if one == other => {}
        (Value::Object(a), Value::Object(b)) if a.keys().eq(b.keys()) => {
            a.iter()
                .for_each(|(key, value)| compare(&format!("{path}.{key}"), value, &b[key], found));
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            (0..a.len()).for_each(|index| {
                compare(&format!("{path}[{index}]"), &a[index], &b[index], found)
            });
        }
        _ => found.push(format!("`{path}` is {one} against {other}")),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn only_what_differs_is_shown() {
        let view = |card| json!({"seat": 0, "hands": [["2C"], [card, "5D"]]});
        assert_eq!(
            super::differences(&view("QS"), &view("3H")),
            r#"`view.hands[1][0]` is "QS" against "3H""#
        );
    }
}
