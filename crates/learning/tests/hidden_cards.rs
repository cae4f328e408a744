//! Changing what a seat cannot see changes neither its view nor any seeded bot's choice.

use cardlab_bots::{
    BotFactory, Roster, beaver_gang, catching_farmers, check_with_tracker, golf, tracking_of,
};
use cardlab_engine::beaver_gang::{self as beaver, BeaverGang, Place, Slot};
use cardlab_engine::catching_farmers::{self as farmers, CardSet, CatchingFarmers};
use cardlab_engine::golf::{self as six_cards, Golf};
use cardlab_engine::{Actions, Game, Match, Rng, Seat, Seed};
use cardlab_learning::{Encoded, Features, Networks, Sources, games};

const BOTS: [&str; 12] = [
    "random",
    "heuristic",
    "memory",
    "memory:recall=0.5",
    "mc:samples=20:inference=none",
    "mc:samples=70:inference=choices:rollout=heuristic",
    "mc:samples=5:rollout=random",
    "mc:samples=5:rollout=[memory:recall=0.7]",
    "ismcts:iterations=60:patience=0",
    "expert:samples=40",
    "net",
    "net:samples=2",
];

fn with_net<G: Features>(roster: Roster<G>, weights: &'static [u8]) -> Roster<G> {
    let sources = Sources {
        folder: None,
        built_in: vec![(cardlab_learning::SHIPPED, weights)],
        read: |_, _| unreachable!(),
    };
    let net = Encoded.kind(sources, tracking_of(&roster));
    roster.with(net)
}

/// Two players of each bot follow one seat through a game. The second gets the state and the log
/// as `disguise` has changed them.
fn check<G: Game>(
    roster: &Roster<G>,
    bots: &[&str],
    game: G,
    seed: u64,
    disguise: impl Fn(&Match<G>, &mut [G::Event], &mut Rng) -> G::State,
) {
    let mut rng = Rng::new(seed);
    let seat = Seat::new(1);
    let mut log = Vec::new();
    let mut changes = 0;
    let factorys =
        bots.iter().map(|bot| BotFactory::new(roster, &game, &bot.parse().unwrap()).unwrap());
    let mut pairs: Vec<_> = factorys.map(|factory| [factory.player(), factory.player()]).collect();
    pairs.iter_mut().flatten().for_each(|player| player.start(seat, Seed::new(seed)).unwrap());
    let mut play = Match::new(game, Seed::new(seed), |event| log.push(event));
    loop {
        while let Some(mover) = play.to_act() {
            if mover == seat {
                let mut other_log = log.clone();
                let other = play.clone().with_state(disguise(&play, &mut other_log, &mut rng));
                changes += usize::from(other.state() != play.state() && other_log != log);
                assert_eq!(other.view(seat), play.view(seat));
                for (bot, [first, second]) in bots.iter().zip(&mut pairs) {
                    let action = first.act(&play, &log).unwrap();
                    assert!(play.legal().contains(action), "{bot}");
                    assert_eq!(second.act(&other, &other_log).unwrap(), action, "{bot}");
                    // The values of a plain `net` are those of one that searches many worlds.
                    if *bot != "net" {
                        assert_eq!(first.values(&play, &log), second.values(&other, &other_log));
                    }
                }
            }
            // Mostly the last action, which in Beaver Gang is not to knock.
            let last = play.legal().len() - 1;
            play.play(play.legal().get(rng.below(4 * last + 1).min(last)), |event| log.push(event));
        }
        pairs.iter_mut().flatten().for_each(|player| player.end_round(&play, &log).unwrap());
        log.clear();
        if !play.next_round(|event| log.push(event)) {
            return assert!(changes > 0);
        }
    }
}

#[test]
fn in_catching_farmers() {
    for seed in 0..20 {
        let game = CatchingFarmers::from_spec("catching-farmers", 4 + seed % 2).unwrap();
        let roster = with_net(catching_farmers::roster(), games::catching_farmers::WEIGHTS);
        check(&roster, &BOTS, game, seed as u64, |play, log, rng| {
            let seat = play.to_act().unwrap();
            let players = game.players();
            let mut state = *play.state();
            for _ in 0..10 {
                let mut hands: Vec<CardSet> =
                    Seat::all(players).map(|seat| state.hand(seat)).collect();
                let [a, b] =
                    [(); 2].map(|()| seat.ahead(1 + rng.below(players - 1), players).index());
                let [from_a, from_b] =
                    [a, b].map(|other| hands[other].sample(hands[other].len().min(1), rng));
                hands[a] = (hands[a] - from_a) | from_b;
                hands[b] = (hands[b] - from_b) | from_a;
                state = farmers::State::from_view(&play.view(seat), &hands).unwrap_or(state);
            }
            for event in log {
                match event {
                    farmers::Event::Dealt { seat: other, hand } if *other != seat => {
                        *hand = state.hand(*other)
                    }
                    _ => {}
                }
            }
            state
        });
    }
}

/// The places of the cards that `seat` has seen, worked out from the events alone.
fn seen(seat: Seat, log: &[beaver::Event]) -> [bool; Place::NUM] {
    let mut seen = [false; Place::NUM];
    let place = |seat: Seat, slot: Slot| 4 * seat.index() + slot.index();
    for event in log {
        match *event {
            beaver::Event::Looked { seat: owner, slot, .. } => {
                seen[place(owner, slot)] |= owner == seat
            }
            beaver::Event::Kept { seat: owner, slot, .. } => {
                seen[place(owner, slot)] = owner == seat
            }
            beaver::Event::Took { seat: owner, slot, .. } => seen[place(owner, slot)] = true,
            beaver::Event::Exchanged { seat, slot, other, other_slot } => {
                seen.swap(place(seat, slot), place(other, other_slot))
            }
            _ => {}
        }
    }
    seen
}

#[test]
fn in_beaver_gang() {
    for seed in 0..20 {
        let game = BeaverGang::from_spec(
            ["beaver-gang:rounds=4", "rat-a-tat-cat:rounds=4"][seed % 2],
            2 + seed % 5,
        )
        .unwrap();
        let roster = with_net(beaver_gang::roster(), games::beaver_gang::WEIGHTS);
        check(&roster, &BOTS, game, seed as u64, |play, log, rng| {
            let seat = play.to_act().unwrap();
            let view = play.view(seat);
            let seen = seen(seat, log);
            let mut displays: Vec<_> =
                Seat::all(game.players()).map(|seat| play.state().display(seat)).collect();
            let mut hidden: Vec<_> = play.state().draw_pile().iter().collect();
            for (place, card) in displays.as_flattened_mut().iter_mut().enumerate() {
                assert_eq!(
                    view.card(Seat::new(place / 4), Slot::new(place % 4)),
                    seen[place].then_some(*card)
                );
                if !seen[place] {
                    hidden.push(*card);
                    *card = hidden.swap_remove(rng.below(hidden.len()));
                }
            }
            for event in log {
                match event {
                    beaver::Event::Looked { seat: other, card, .. }
                    | beaver::Event::Held { seat: other, card }
                        if *other != seat =>
                    {
                        *card = beaver::Card::from_index(rng.below(13));
                    }
                    _ => {}
                }
            }
            beaver::State::from_view(&game, &view, &displays, view.held(), Rng::new(rng.bits()))
                .unwrap()
        });
    }
}

#[test]
fn in_golf() {
    let bots = [
        "random",
        "heuristic",
        "memory",
        "memory:recall=0.5",
        "mc:samples=20",
        "mc:samples=4:rollout=[memory:recall=0.7]",
        "ismcts:iterations=30:patience=0",
        "net",
        "net:samples=2",
    ];
    let specs =
        ["golf:rounds=2:turn-limit=20", "golf:open=0:discard=flip:ending=last-lap:rounds=2"];
    for seed in 0..10 {
        let game = Golf::from_spec(specs[seed % 2], 2 + seed % 5).unwrap();
        let roster = with_net(golf::roster(), games::golf::WEIGHTS);
        check(&roster, &bots, game, seed as u64, |play, log, rng| {
            let seat = play.to_act().unwrap();
            let view = play.view(seat);
            let mut grids: Vec<_> =
                Seat::all(game.players()).map(|seat| play.state().grid(seat)).collect();
            let is_down = |place: &usize| {
                view.grid(Seat::new(place / 6)).card(six_cards::Slot::new(place % 6)).is_none()
            };
            let places: Vec<usize> = (0..6 * game.players()).filter(is_down).collect();
            // After a reshuffle everybody knows what the draw pile holds.
            let mut hidden =
                if view.is_reshuffled() { Default::default() } else { play.state().draw_pile() };
            let cards = grids.as_flattened_mut();
            places.iter().for_each(|&place| hidden.add(cards[place]));
            places.iter().for_each(|&place| cards[place] = hidden.draw(rng));
            for event in log {
                if let six_cards::Event::Held { seat: other, card } = event
                    && *other != seat
                {
                    *card = six_cards::Card::from_index(rng.below(13));
                }
            }
            six_cards::State::from_view(&view, &grids, Rng::new(rng.bits())).unwrap()
        });
        check_with_tracker(&game, |_| golf::Worlds, 10).unwrap();
    }
}

#[test]
fn views_hide_what_the_trackers_deal_anew() {
    for players in 2..=6 {
        let game = BeaverGang::from_spec("beaver-gang", players).unwrap();
        check_with_tracker(&game, beaver_gang::Worlds::reading_choices, 20).unwrap();
    }
    for players in 4..=5 {
        let game = CatchingFarmers::from_spec("catching-farmers", players).unwrap();
        check_with_tracker(&game, |_| catching_farmers::Worlds, 20).unwrap();
    }
}
