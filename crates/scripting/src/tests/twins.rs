//! Each twin plays its Rust game's records move for move.

use cardlab_bots::{BotFactory, Roster, Tracker, beaver_gang, catching_farmers, golf};
use cardlab_engine::beaver_gang::BeaverGang;
use cardlab_engine::catching_farmers::CatchingFarmers;
use cardlab_engine::golf::Golf;
use cardlab_engine::{Actions, Game, Match, Rng, Seat, Seed};
use serde_json::{Value, json};

use super::{Played, bot, game};
use crate::ScriptedGame;
use crate::table::Deal;

fn notations<G: Game>(play: &Match<G>) -> Vec<String> {
    play.legal().iter().map(|action| action.to_string()).collect()
}

fn choice<G: Game>(factory: &BotFactory<G>, play: &Match<G>) -> G::Action {
    let mut player = factory.player();
    player.start(play.to_act().unwrap(), Seed::new(0)).unwrap();
    player.act(play, &[]).unwrap()
}

/// Plays games in which a share of the moves is random and the rest are `heuristic`'s. `compare`
/// gets both sides at each decision. Returns how many rounds a limit has ended.
fn check<G: Game>(
    spec: &str,
    players: usize,
    roster: &Roster<G>,
    games: u64,
    mut compare: impl FnMut(&Match<G>, &Played),
) -> usize {
    let rust = G::from_spec(spec, players).unwrap();
    let twin = game(spec, players);
    let all = |actions: Vec<String>| actions.into_iter().collect::<std::collections::BTreeSet<_>>();
    assert!(
        all(rust.all_actions().iter().map(ToString::to_string).collect()).is_subset(&all(twin
            .all_actions()
            .iter()
            .map(ToString::to_string)
            .collect()))
    );
    assert_eq!(rust.rounds(), twin.rounds());
    let heuristic = BotFactory::new(roster, &rust, &"heuristic".parse().unwrap()).unwrap();
    let twin_heuristic = bot(&twin, "heuristic");
    let mut at_limit = 0;
    for seed in 0..games {
        let mut rng = Rng::new(seed);
        let mut log = Vec::new();
        let mut play = Match::new(rust.clone(), Seed::new(seed), |event| log.push(event));
        loop {
            let dealt = *play.state();
            let mut steps = Vec::new();
            while play.to_act().is_some() {
                let legal = play.legal();
                let is_random = rng.below(3) < seed as usize % 4;
                let action = if is_random {
                    legal.get(rng.below(legal.len()))
                } else {
                    choice(&heuristic, &play)
                };
                steps.push((play.clone(), action.to_string()));
                play.play(action, |event| log.push(event));
            }

            let mut deal: Deal =
                serde_json::from_value(json!(rust.record_deal(&dealt, &log))).unwrap();
            let mut other = Played::new(&twin, 0);
            other.log.clear();
            let mut state = twin
                .restore(play.round(), play.first_seat(), &mut deal, |event| other.log.push(event))
                .unwrap();
            for (before, notation) in steps {
                other.play = other.play.with_state(state);
                assert_eq!(other.play.to_act(), before.to_act(), "{spec}");
                assert_eq!(notations(&other.play), notations(&before), "{spec}");
                let choices = [
                    choice(&twin_heuristic, &other.play).to_string(),
                    choice(&heuristic, &before).to_string(),
                ];
                assert_eq!(choices[0], choices[1], "{spec}");
                compare(&before, &other);
                let action =
                    state.legal.iter().find(|action| action.to_string() == notation).unwrap();
                twin.play_recorded(&mut state, action, &mut deal, |event| other.log.push(event))
                    .unwrap();
            }
            assert_eq!((state.to_act, state.scores), (None, rust.scores(play.state())), "{spec}");
            assert_eq!(json!(deal).get("drawn"), None);
            if let Some(length) = rust.length(play.state()) {
                assert_eq!(twin.length(&state), Some(length), "{spec}");
            }
            at_limit += usize::from(state.hit_limit);
            log.clear();
            if !play.next_round(|event| log.push(event)) {
                break;
            }
            assert_eq!(state.next_first, play.first_seat());
        }
    }
    at_limit
}

/// The cards that the seat to act knows in the zone `key`, by the Rust game's view and by the twin's.
fn compare_known<G: Game>(key: &str, rust: &Match<G>, twin: &Match<ScriptedGame>) {
    let seat = rust.to_act().unwrap();
    let view = json!(twin.view(seat));
    let cards = |slots: &Value| {
        Vec::from_iter(slots.as_array().unwrap().iter().map(|slot| slot["card"].clone()))
    };
    let known = Vec::from_iter(view["zones"][key].as_array().unwrap().iter().map(cards));
    assert_eq!(json!(known), json!(rust.view(seat))[key]);
}

#[test]
fn of_catching_farmers() {
    for (spec, players) in
        [("catching-farmers", 4), ("catching-farmers:jacks=40/0/20/7:rounds=4", 5)]
    {
        check::<CatchingFarmers>(spec, players, &catching_farmers::roster(), 100, |_, _| {});
    }
}

#[test]
fn of_beaver_gang() {
    let mut at_limit = 0;
    for players in 2..=6 {
        for options in [
            "",
            ":specials=3/3/3:second-card=may-discard:first-discard=number",
            ":knock=after-lap:turn-limit=2:specials=9/0/9",
        ] {
            let spec = format!("beaver-gang{options}");
            let compare =
                |rust: &Match<_>, twin: &Played| compare_known("displays", rust, &twin.play);
            at_limit += check::<BeaverGang>(&spec, players, &beaver_gang::roster(), 24, compare);
        }
    }
    assert!(at_limit > 10);
}

#[test]
fn of_golf() {
    let mut at_limit = 0;
    for players in 2..=6 {
        for options in
            ["", ":open=0:discard=flip:ending=last-lap", ":open=5:turn-limit=3:ending=last-lap"]
        {
            let spec = format!("golf:rounds=3{options}");
            let compare = |rust: &Match<_>, twin: &Played| compare_known("grids", rust, &twin.play);
            at_limit += check::<Golf>(&spec, players, &golf::roster(), 12, compare);
        }
    }
    assert!(at_limit > 10);
}

#[test]
fn the_derived_sampler_has_the_distribution_of_catching_farmers_worlds() {
    const WORLDS: usize = 3000;
    let mut rng = Rng::new(1);
    let (mut chi_square, mut freedom, mut decisions) = (0.0, 0.0, 0);
    check::<CatchingFarmers>(
        "catching-farmers:rounds=2",
        4,
        &catching_farmers::roster(),
        16,
        |rust, twin| {
            let seat = rust.to_act().unwrap();
            // Late in a round there are few enough worlds to count each.
            if rust.state().hand(seat).len() != 2 {
                return;
            }
            let worlds = twin.worlds(seat);
            let mut counts = std::collections::BTreeMap::<Vec<String>, [f64; 2]>::new();
            for _ in 0..WORLDS {
                let own = catching_farmers::Worlds.sample(rust.game(), &rust.view(seat), &mut rng);
                let derived = worlds.sample(twin.play.game(), &twin.play.view(seat), &mut rng);
                let names = |cards: Vec<String>| cards.join(" ");
                let own = Seat::all(4).map(|seat| {
                    names(own.hand(seat).iter().map(|card| card.to_string()).collect())
                });
                counts.entry(own.collect()).or_default()[0] += 1.0;
                let hand = |seat: Seat| {
                    let mut cards = Vec::from_iter(
                        derived
                            .zones
                            .filled(crate::definition::Place::whole(1 + seat.index() as u8)),
                    );
                    cards.sort();
                    names(
                        cards
                            .iter()
                            .map(|token| derived.definition().card_name(token.card).to_owned())
                            .collect(),
                    )
                };
                counts.entry(Seat::all(4).map(hand).collect()).or_default()[1] += 1.0;
            }
            assert!(counts.values().all(|pair| pair[0] > 0.0 && pair[1] > 0.0), "{counts:?}");
            chi_square += counts.values().map(|[a, b]| (a - b) * (a - b) / (a + b)).sum::<f64>();
            freedom += counts.len() as f64 - 1.0;
            decisions += 1;
        },
    );
    assert!(decisions == 128 && freedom > 1000.0, "{decisions} {freedom}");
    assert!(
        (chi_square - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(),
        "{chi_square} for {freedom}"
    );
}
