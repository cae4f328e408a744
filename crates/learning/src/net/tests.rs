//! The search's worlds and values, against the true past and against enumeration.

use cardlab_bots::{Bot, Tracker, Turn, beaver_gang, catching_farmers, tracking_of};
use cardlab_engine::beaver_gang::{Action, BeaverGang, Event};
use cardlab_engine::catching_farmers::{CardSet, CatchingFarmers, State};
use cardlab_engine::{Actions, Game, Match, PerSeat, Rng, Seat, Seed, lead};

use super::{ActionLikelihood, Net, shared};
use crate::evaluator::Evaluator;
use crate::features::{Features, Past, overhear};
use crate::reward::softmax;
use crate::{Dimensions, games};

/// The views of all seats after the actions of `past`.
fn replay<G: Game>(game: &G, mut past: Past<G>) -> Vec<G::View> {
    let mut state = game.restore(0, past.first, &mut past.deal, |_| {}).unwrap();
    for action in past.actions {
        assert!(game.legal(&state).contains(action));
        game.play_recorded(&mut state, action, &mut past.deal, |_| {}).unwrap();
    }
    Seat::all(game.players()).map(|seat| game.view(&state, seat)).collect()
}

#[test]
fn every_world_of_beaver_gang_has_a_past_and_the_true_one_has_the_true_past() {
    let mut reshuffles = 0;
    for case in 0..150 {
        let game = BeaverGang::from_spec(["beaver-gang", "rat-a-tat-cat"][case % 2], 2 + case % 5)
            .unwrap();
        let mut rng = Rng::new(case as u64);
        let mut log = Vec::new();
        let mut actions = Vec::new();
        let mut play = Match::new(game, Seed::new(case as u64), |event| log.push(event));
        let dealt = *play.state();
        while actions.len() < 2 * case {
            // Mostly draws, so that piles run out.
            let legal = play.legal();
            let draws = legal.contains(Action::Draw) && rng.below(3) > 0;
            let action = if draws { Action::Draw } else { legal.get(rng.below(legal.len())) };
            actions.push(if action == Action::Knock { Action::Pass } else { action });
            play.play(actions[actions.len() - 1], |event| log.push(event));
        }
        let seat = play.to_act().unwrap();
        let seen: Vec<_> =
            log.iter().copied().filter(|event| BeaverGang::sees(seat, event)).collect();
        let past = game.retrace(play.state(), &seen).unwrap();
        assert_eq!((past.deal, &past.actions), (game.record_deal(&dealt, &log), &actions));

        let mut tracker = beaver_gang::Worlds::reading_choices(&game);
        seen.iter().for_each(|event| tracker.observe(event));
        let world = tracker.sample(&game, &play.view(seat), &mut rng);
        let views = Seat::all(game.players()).map(|seat| game.view(&world, seat));
        assert!(views.eq(replay(&game, game.retrace(&world, &seen).unwrap())));
        reshuffles += usize::from(log.contains(&Event::Reshuffled));
    }
    assert!(reshuffles > 20, "{reshuffles}");
}

/// A first round of Catching Farmers with these hands, played by a network in all seats.
struct Round {
    play: Match<CatchingFarmers>,
    evaluator: Evaluator<CatchingFarmers>,
    history: <CatchingFarmers as Features>::History,
    log: Vec<<CatchingFarmers as Game>::Event>,
}

impl Round {
    fn new(seed: u64) -> Self {
        let game = CatchingFarmers::from_spec("catching-farmers", 4).unwrap();
        let mut log = Vec::new();
        let play = Match::new(game, Seed::new(seed), |event| log.push(event));
        let mut history = Default::default();
        log.iter().for_each(|event| overhear(&game, &mut history, event));
        let evaluator = Evaluator::new(
            shared(
                Dimensions::of(&CatchingFarmers::from_spec(CatchingFarmers::INFO.name, 4).unwrap())
                    .unwrap(),
                games::catching_farmers::WEIGHTS,
                0,
            )
            .unwrap()
            .0,
        );
        Self { play, evaluator, history, log }
    }

    /// Plays `card`, or else the network's choice, and returns the network's chance of that.
    fn step(&mut self, card: Option<<CatchingFarmers as Game>::Action>) -> f64 {
        let game = *self.play.game();
        let favourite = self.evaluator.consider(&Turn::of(&self.play).unwrap(), &self.history);
        let card = card.unwrap_or(favourite);
        self.play.play(card, |event| {
            overhear(&game, &mut self.history, &event);
            self.log.push(event);
        });
        softmax(&mut self.evaluator.logits);
        let index = self.evaluator.situation.actions.iter().position(|&other| other == card);
        index.map_or(0.0, |index| self.evaluator.logits[index].into())
    }
}

#[test]
fn values_agree_with_an_enumeration_of_the_weighed_worlds() {
    let mut misled = 0;
    for seed in 0..10 {
        let mut round = Round::new(seed);
        (0..9 + seed % 3).for_each(|_| _ = round.step(None));
        let turn = Turn::of(&round.play).unwrap();
        let cards = turn.view.cards_played();
        let outcome = |hands: &PerSeat<CardSet>, card| {
            let mut hands = *hands;
            turn.view.plays().for_each(|(seat, card)| hands[seat] |= card.into());
            let dealt = State::from_hands(turn.game, 0, turn.view.dealer(), &hands).unwrap();
            let mut again = Round::new(seed);
            again.play = again.play.with_state(dealt);
            let mut weight = 1.0;
            for &card in cards {
                let is_other = again.play.to_act() != Some(turn.seat);
                let chance = again.step(Some(card));
                weight *= if is_other { 0.02 + 0.98 * chance } else { 1.0 };
            }
            again.step(Some(card));
            (cards.len() + 1..20).for_each(|_| _ = again.step(None));
            (weight, lead::<CatchingFarmers>(&again.play.totals(), turn.seat))
        };

        let tracker = tracking_of(&catching_farmers::roster()).unwrap()(turn.game);
        let network = shared(
            Dimensions::of(&CatchingFarmers::from_spec(CatchingFarmers::INFO.name, 4).unwrap())
                .unwrap(),
            games::catching_farmers::WEIGHTS,
            0,
        )
        .unwrap()
        .0;
        let mut net = Net {
            action_likelihood: Some(ActionLikelihood::new(tracker)),
            ..Net::new(turn.game, network)
        };
        let seen = round.log.iter().filter(|event| CatchingFarmers::sees(turn.seat, event));
        seen.for_each(|event| net.observe(event));
        let cards: Vec<_> = turn.legal.iter().collect();
        let appraisal =
            net.search(&turn, 4000).unwrap().appraise(&cards, &mut Rng::new(1)).unwrap();
        for (card, value) in cards.into_iter().zip(appraisal.values()) {
            let mut worlds = Vec::new();
            catching_farmers::Sampler::new(&turn.view)
                .for_each(|hands| worlds.push(outcome(hands, card)));
            let total: f64 = worlds.iter().map(|(weight, _)| weight).sum();
            let exact: f64 = worlds.iter().map(|(weight, lead)| weight * lead / total).sum();
            let uniform: f64 = worlds.iter().map(|(_, lead)| lead / worlds.len() as f64).sum();
            assert!((value - exact).abs() < 0.2, "seed {seed}, {card}: {value}, not {exact}");
            misled += usize::from((uniform - exact).abs() > 0.4);
        }
    }
    assert!(misled > 0, "the weights made no difference");
}

#[test]
fn values_stay_finite_after_a_very_long_round_of_unlikely_play() {
    let game = BeaverGang::from_spec("beaver-gang:turn-limit=1000", 6).unwrap();
    let mut rng = Rng::new(1);
    let mut log = Vec::new();
    let mut play = Match::new(game, Seed::new(1), |event| log.push(event));
    while log.len() < 1800 || !play.legal().contains(Action::Knock) {
        let action = play.legal().get(rng.below(play.legal().len()));
        play.play(if action == Action::Knock { Action::Pass } else { action }, |event| {
            log.push(event)
        });
    }
    let turn = Turn::of(&play).unwrap();
    let tracker = tracking_of(&beaver_gang::roster()).unwrap()(&game);
    let network = shared(
        Dimensions::of(&BeaverGang::from_spec(BeaverGang::INFO.name, 4).unwrap()).unwrap(),
        games::beaver_gang::WEIGHTS,
        0,
    )
    .unwrap()
    .0;
    let mut net =
        Net { action_likelihood: Some(ActionLikelihood::new(tracker)), ..Net::new(&game, network) };
    log.iter()
        .filter(|event| BeaverGang::sees(turn.seat, event))
        .for_each(|event| net.observe(event));
    let values = net.values(&turn, &mut rng);
    assert!(values.len() == 2 && values.iter().all(|(_, lead)| lead.abs() < 36.0), "{values:?}");
}
