//! The environments and a bot that reads observations must see the same.

use std::sync::{Arc, Mutex};

use cardlab_bots::{Bot, BotError, BotFactory, Turn};
use cardlab_engine::beaver_gang::BeaverGang;
use cardlab_engine::catching_farmers::CatchingFarmers;
use cardlab_engine::{Actions, Game, Match, Rng, Seat, Seed};

use crate::{Chooser, Encoded, Encoding, Features, Learning, Outputs, Reward, Terms};

/// Keeps each observation, and makes a choice that depends on all of it.
#[derive(Default)]
struct RecordingChooser(Mutex<Vec<Vec<f32>>>);

impl Chooser for RecordingChooser {
    fn choose(&self, observation: Vec<f32>, mask: Vec<i8>) -> Result<i64, BotError> {
        let hash = |seed: Seed, value: &f32| seed.child(value.to_bits().into());
        let mut rng = observation.iter().fold(Seed::new(0), hash).rng();
        let legal: Vec<usize> = (0..mask.len()).filter(|&number| mask[number] == 1).collect();
        assert!(observation.iter().all(|value| value.abs() <= 1.0));
        self.0.lock().unwrap().push(observation);
        Ok(legal[rng.below(legal.len())] as i64)
    }
}

/// Each seat's observations in the first game of `seed`, as bots that hear every event get them.
fn seen_by_bots<G: Encoding + Features>(game: &G, seed: u64) -> Vec<Vec<Vec<f32>>> {
    let witnesses: Vec<_> =
        (0..game.players()).map(|_| Arc::new(RecordingChooser::default())).collect();
    let mut bots: Vec<_> =
        witnesses.iter().map(|each| Encoded.observer(game, each.clone())).collect();
    let chance = Seed::new(seed).child(3).child(0).child(0).child(0);
    let mut events = Vec::new();
    let mut play = Match::new(game.clone(), chance, |event| events.push(event));
    loop {
        for event in events.drain(..) {
            let seats = Seat::all(game.players()).filter(|&seat| G::sees(seat, &event));
            seats.for_each(|seat| bots[seat.index()].observe(&event));
        }
        if let Some(turn) = Turn::of(&play) {
            let action = bots[turn.seat.index()].choose(&turn, &mut Rng::new(0)).unwrap();
            play.play(action, |event| events.push(event));
        } else if !play.next_round(|event| events.push(event)) {
            return witnesses.iter().map(|each| each.0.lock().unwrap().clone()).collect();
        }
    }
}

fn check<G: Encoding + Features>(game: &G, seed: u64) {
    let expected = seen_by_bots(game, seed);

    let witnesses: Vec<_> = (0..game.players()).map(|_| RecordingChooser::default()).collect();
    let mut single = Encoded.single(game, Reward::Win, crate::Illegal::Raise);
    let mut paid = 0.0;
    single.reset(seed, 0, None).unwrap();
    while let Some(seat) = single.to_act() {
        let (observation, mask) = single.observe(seat).unwrap();
        let number = witnesses[seat].choose(observation, mask).unwrap();
        paid += single.step(number).unwrap().iter().sum::<f32>();
        // Looking at other times must change nothing.
        single.observe((seat + seed as usize) % game.players()).unwrap();
    }
    assert!(witnesses.into_iter().map(|each| each.0.into_inner().unwrap()).eq(expected.clone()));
    assert!((paid - 1.0).abs() < 1e-6);

    let others = Encoded.observer(game, Arc::new(RecordingChooser::default()));
    let others = BotFactory::of_bot(&"other".parse().unwrap(), "1", others);
    let terms = Terms {
        illegal: crate::Illegal::Raise,
        count: 1,
        reward: Reward::Win,
        has_policies: false,
    };
    let mut batch =
        Encoded.batch(game, &vec![others; game.players() - 1], terms, &mut || false).unwrap();
    let learner = RecordingChooser::default();
    let mut action = None;
    batch.reseed(seed);
    loop {
        let mut observation = vec![0.0; batch.shape().size()];
        let mut mask = vec![0; batch.shape().actions];
        let mut ended = [false];
        let outputs = Outputs {
            forfeited: &mut [false],
            observations: &mut observation,
            masks: &mut mask,
            seats: &mut [0],
            finals: None,
            rewards: &mut [0.0],
            scores: &mut [0],
            wins: &mut [0.0],
            ended: &mut ended,
        };
        batch.step(action.as_ref().map(std::slice::from_ref), outputs, &mut || false).unwrap();
        if ended[0] {
            return assert!(expected.contains(&learner.0.lock().unwrap()));
        }
        action = Some(learner.choose(observation, mask).unwrap());
    }
}

#[test]
fn environments_and_bots_get_equal_observations_through_whole_games() {
    for seed in 0..60 {
        let spec = ["beaver-gang:rounds=6", "rat-a-tat-cat:knock=after-lap"][seed % 2];
        check(&BeaverGang::from_spec(spec, 2 + seed % 5).unwrap(), seed as u64);
        check(&CatchingFarmers::from_spec("catching-farmers", 4 + seed % 2).unwrap(), seed as u64);
        let spec = ["golf:rounds=2", "golf:rounds=2:open=0:discard=flip:ending=last-lap"][seed % 2];
        check(&cardlab_engine::golf::Golf::from_spec(spec, 2 + seed % 5).unwrap(), seed as u64);
    }
}

const DEAL: &str = r#"{"displays": [["1","2","3","4"], ["5","6","7","8"]], "drawn": ["9"]}"#;

#[test]
fn a_given_deal_leaves_the_draws_to_the_seed() {
    let game = BeaverGang::from_spec("beaver-gang:first-starter=0", 2).unwrap();
    let mut single = Encoded.single(&game, Reward::Win, crate::Illegal::Raise);
    let mut after_a_draw = |seed| {
        single.reset(seed, 0, Some(DEAL)).unwrap();
        single.step(4).unwrap();
        single.render()
    };
    let tables: std::collections::BTreeSet<_> = (0..200).map(&mut after_a_draw).collect();
    assert_eq!(tables.len(), 13);
    assert_eq!(after_a_draw(1), after_a_draw(1));
}

#[test]
fn a_refused_reset_changes_nothing() {
    let game = BeaverGang::from_spec("beaver-gang", 3).unwrap();
    let mut single = Encoded.single(&game, Reward::Lead, crate::Illegal::Raise);
    single.reset(1, 0, None).unwrap();
    single.step(4).unwrap();
    let before = single.render();
    for deal in [DEAL, "{}"] {
        assert!(single.reset(2, 0, Some(deal)).is_err());
        assert_eq!(single.render(), before);
    }
}

#[test]
fn beaver_gangs_masks_and_numbers_agree_with_its_lists_of_legal_actions() {
    let mut rng = Rng::new(3);
    for players in 2..=6 {
        let game = BeaverGang::from_spec("beaver-gang:rounds=40", players).unwrap();
        let mut play = Match::new(game, Seed::new(1), |_| {});
        while play.to_act().is_some() || play.next_round(|_| {}) {
            let (seat, legal) = (play.to_act().unwrap(), play.legal());
            let mut mask = vec![0; game.shape().actions];
            game.mask(legal, seat, &mut mask);
            for number in 0..mask.len() + 40 {
                let listed =
                    legal.iter().find(|&action| game.action_number(action, seat) == number);
                assert_eq!(game.find_action(legal, seat, number), listed);
                assert_eq!(mask.get(number) == Some(&1), listed.is_some());
            }
            play.play(legal.get(rng.below(legal.len())), |_| {});
        }
    }
}
