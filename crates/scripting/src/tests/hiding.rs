//! Changing what is hidden changes nothing that a seat gets.

use cardlab_bots::{Turn, check_with_tracker};
use cardlab_engine::{Actions, Game, Rng, Seat, Seed};
use cardlab_learning::{Encoding, Features, Knowledge, Situation};
use serde_json::json;

use super::{Played, all_games, bot, game};
use crate::Worlds;
use crate::table::{Action, Deal, Event, Happening};

#[test]
fn all_games_conform() {
    for game in all_games() {
        check_with_tracker(&game, Worlds::new, 3)
            .unwrap_or_else(|error| panic!("{game:?}: {error}"));
    }
}

/// The same round with two drawn cards exchanged, or one replaced, or another secret action.
fn disguised(true_round: &Played, rng: &mut Rng) -> Option<Played> {
    let game = true_round.play.game();
    let mut draws = Vec::from_iter(true_round.log.iter().filter_map(|event| match event.what {
        Happening::Drawn { zone, card } => Some((zone, card)),
        _ => None,
    }));
    let mut actions = true_round.actions.clone();
    let [one, other] = [(); 2].map(|()| rng.below(draws.len()));
    match (rng.below(3), actions.iter_mut().rfind(|action| action.verb().is_secret)) {
        (0, Some(action)) => {
            let all = &action.verb().actions;
            *action = Action::new(game.definition, all.start + rng.below(all.len()));
        }
        (1, _) => draws[one].1 = rng.below(game.definition.cards.len()) as u8,
        _ => (draws[one].1, draws[other].1) = (draws[other].1, draws[one].1),
    }
    let mut deal = Deal::new(game.definition, &true_round.play.state().carried, draws.into_iter());
    let mut log = Vec::new();
    let mut state =
        game.restore(0, true_round.play.first_seat(), &mut deal, |event| log.push(event)).ok()?;
    for &action in &actions {
        state.to_act.filter(|_| state.legal.contains(action))?;
        game.play_recorded(&mut state, action, &mut deal, |event| log.push(event)).ok()?;
    }
    (log != true_round.log).then(|| Played {
        play: true_round.play.clone().with_state(state),
        log,
        actions,
    })
}

/// The events without their cards: what happened where, as all see it.
fn outline(events: &[Event]) -> Vec<String> {
    let without_cards = |event: &Event| {
        let mut event = json!(event);
        event.as_object_mut().unwrap().remove("cards");
        event.to_string()
    };
    events.iter().map(without_cards).collect()
}

fn observation(played: &Played, seat: Seat) -> Vec<f32> {
    let game = played.play.game();
    let size = game.shape().parts.iter().map(|part| part.shape.iter().product::<usize>()).sum();
    let mut values = vec![0.0; size];
    let known = Knowledge {
        view: &played.play.view(seat),
        memory: &(),
        round: 0,
        standings: played.play.standings(),
    };
    game.encode(known, &mut values);
    values
}

/// The inputs and the candidates' outputs of the seat to act.
fn situation(played: &Played) -> String {
    let turn = Turn::of(&played.play).unwrap();
    let mut clues = Default::default();
    let public =
        played.log.iter().filter(|event| event.audience == turn.game.definition.everyone());
    public.for_each(|event| turn.game.hear(&mut clues, event));
    let mut situation = Situation::default();
    Features::describe(&turn, &clues, &mut situation);
    format!("{situation:?}")
}

#[test]
fn no_view_observation_or_choice_depends_on_what_no_event_told() {
    const BOTS: [&str; 4] = [
        "random",
        "heuristic",
        "mc:samples=2:rollout=random",
        "ismcts:iterations=8:rollout=random",
    ];
    for game in all_games() {
        let mut rng = Rng::new(1);
        let mut compared = 0;
        for seed in 0..400 {
            let mut played = Played::new(&game, seed);
            for _ in 0..rng.below(if game.definition.pack.len() < 9 { 3 } else { 40 }) {
                played.step(&mut rng);
                if played.actions.is_empty() {
                    played = Played::new(&game, seed);
                }
            }
            let seat = played.play.to_act().unwrap();
            let Some(other) = disguised(&played, &mut rng) else { continue };
            if other.seen_by(seat) != played.seen_by(seat) {
                continue;
            }
            assert_eq!(other.play.view(seat), played.play.view(seat), "{game:?}");
            assert_eq!(other.play.legal(), played.play.legal(), "{game:?}");
            assert_eq!(observation(&other, seat), observation(&played, seat), "{game:?}");
            assert_eq!(situation(&other), situation(&played), "{game:?}");
            for spec in &BOTS[..if compared < 4 { 4 } else { 2 }] {
                let choices = [&played, &other].map(|each| {
                    let mut player = bot(&game, spec).player();
                    player.start(seat, Seed::new(seed)).unwrap();
                    (
                        player.act(&each.play, &each.log).unwrap(),
                        player.values(&each.play, &each.log),
                    )
                });
                assert_eq!(choices[0], choices[1], "{game:?} {spec}");
            }
            compared += 1;
        }
        assert!(compared >= 10, "{game:?}: only {compared} changes were hidden");
    }
}

#[test]
fn no_event_names_a_card_that_its_seat_may_not_see() {
    let named = |spec: &str, players: usize, moves: &[&str]| {
        let mut played = Played::new(&game(spec, players), 1);
        for verb in moves {
            played.act(
                played.play.legal().iter().find(|action| action.verb().name == *verb).unwrap(),
            );
        }
        let count = |seat: Seat| {
            let events = played.seen_by(seat);
            let cards =
                events.iter().map(|event| json!(event)["cards"].as_array().map_or(0, Vec::len));
            (
                cards.sum::<usize>(),
                outline(&events).iter().filter(|event| event.contains("\"acted\"")).count(),
            )
        };
        Vec::from_iter(Seat::all(players).map(count))
    };
    // For each seat, the cards that it is told of, and the actions whose arguments it learns.
    assert_eq!(named("hearts", 4, &["pass"; 4]), [(16, 3), (14, 1), (13, 0), (13, 0)]);
    assert_eq!(named("skyjo:first-starter=0", 2, &["flip"]), [(2, 1), (2, 1)]);
    assert_eq!(named("cabo:first-starter=0", 3, &["draw"]), [(4, 1), (3, 1), (3, 1)]);
    assert_eq!(named("kuhn-poker:first-starter=0", 2, &["bet", "pass"]), [(1, 2), (1, 2)]);
    assert_eq!(named("leduc-poker:first-starter=0", 2, &["call", "call"]), [(2, 2), (2, 2)]);
    assert_eq!(named("goofspiel:cards=3:first-starter=0", 2, &["bid"]), [(8, 1), (7, 0)]);
    assert_eq!(
        named("euchre:first-dealer=0", 4, &["trump", "discard"]),
        [(8, 2), (7, 1), (7, 1), (7, 1)]
    );
    assert_eq!(named("crazy-eights", 3, &[]), [(6, 0); 3]);
}
