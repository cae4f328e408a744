//! The lanes against the plain rules, and both samplers against what the seat has seen.

use cardlab_engine::beaver_gang::{
    Action, BeaverGang, Card, Counts, Event, MAX_SEATS, PerPlace, Place, Slot, Stage, State, View,
};
use cardlab_engine::{Actions, Game, Rng, Seat, Seed};
use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use serde_json::json;

use super::lanes::lane_policies::LanePolicy;
use super::lanes::playout::Root;
use super::memory::{Thumb, seen_displays};
use super::worlds::sampler::{Batch, Dice, LANES, Sampler};
use super::{Heuristic, Worlds};
use crate::api::{Policy, Random, Tracker};
use crate::dispatch;
use crate::search::vectors;
use crate::table::lanes::tests::{check_table, drawn_specs};

const SPECS: [&str; 4] = [
    "beaver-gang",
    "rat-a-tat-cat:knock=after-lap",
    "beaver-gang:specials=9/9/9:turn-limit=12",
    "beaver-gang:specials=2/1/2",
];

pub(super) struct Position {
    game: BeaverGang,
    state: State,
    pub view: View,
    /// All events, hidden ones too.
    pub events: Vec<Event>,
}

/// Random play that seldom knocks, so that piles run out.
pub(super) fn position(case: usize) -> Position {
    let game = BeaverGang::from_spec(SPECS[case % 4], 2 + case % 5).unwrap();
    let mut rng = Rng::new(case as u64);
    let mut events = Vec::new();
    let mut state = game.deal(0, Seat::new(0), Rng::new(rng.bits()), |event| events.push(event));
    for _ in 0..rng.below(if case.is_multiple_of(3) { 20 } else { 500 }) {
        let legal = game.legal(&state);
        let action = match Random.act(&game, &game.view(&state, Seat::new(0)), legal, &mut rng) {
            Action::Knock if rng.below(150) > 0 => Action::Pass,
            Action::Take(_) | Action::Keep(_) if rng.below(4) > 0 => legal.get(legal.len() - 1),
            action => action,
        };
        let mut next = state;
        let mut new = Vec::new();
        game.play_unchecked(&mut next, action, |event| new.push(event));
        if game.to_act(&next).is_some() {
            state = next;
            events.extend(new);
        }
    }
    Position { game, state, view: game.view(&state, game.to_act(&state).unwrap()), events }
}

impl Position {
    pub fn tracker(&self, new: fn(&BeaverGang) -> Worlds) -> Worlds {
        let mut worlds = new(&self.game);
        self.events
            .iter()
            .filter(|event| BeaverGang::sees(self.view.seat(), event))
            .for_each(|event| worlds.observe(event));
        worlds
    }

    fn batch(&self, worlds: &Worlds, dice: &Dice) -> Batch {
        let mut sampler = Sampler::default();
        sampler.prepare(worlds, &self.view);
        sampler.sample(worlds, dice)
    }

    fn world(&self, batch: &Batch, lane: usize) -> State {
        let display = |seat| {
            Slot::ALL.map(|slot| Card::from_index(batch.cards[Place::new(seat, slot)][lane].into()))
        };
        let displays: Vec<_> = Seat::all(self.game.players()).map(display).collect();
        State::from_view(&self.game, &self.view, &displays, self.view.held(), Rng::new(0)).unwrap()
    }

    /// The cards of `world` by the draw pile that they came from, which every seat can follow.
    fn by_origin(&self, world: &State) -> Vec<Counts> {
        let mut origins = PerPlace::default();
        let mut piles = 0;
        for event in &self.events {
            piles += usize::from(*event == Event::Reshuffled);
            origins.follow(event, || piles);
        }
        let mut cards = vec![Counts::default(); piles];
        cards.push(world.draw_pile());
        for (seat, slot) in
            Seat::all(self.game.players()).flat_map(|seat| Slot::ALL.map(|slot| (seat, slot)))
        {
            let card = world.display(seat)[slot.index()];
            assert!(card.number().is_some() || !self.view.was_kept(seat, slot));
            cards[origins[Place::new(seat, slot)]].add(card);
        }
        cards
    }
}

#[test]
fn sampled_worlds_agree_with_all_that_the_seat_has_seen() {
    let mut rng = Rng::new(1);
    let mut with_three_piles = 0;
    for position in (0..400).map(position) {
        let truth = position.by_origin(&position.state);
        with_three_piles +=
            usize::from(truth.iter().filter(|cards| !cards.is_empty()).count() >= 3);
        for worlds in [Worlds::uniform, Worlds::reading_choices].map(|new| position.tracker(new)) {
            let batch = position.batch(&worlds, &Dice::new(Seed::new(rng.bits())));
            for lane in 0..LANES {
                let in_lane = position.world(&batch, lane);
                assert_eq!(
                    usize::from(batch.pile[8][lane]),
                    in_lane.draw_pile().iter().filter(|card| card.index() <= 8).count()
                );
                for world in [in_lane, worlds.sample(&position.game, &position.view, &mut rng)] {
                    assert_eq!(position.game.view(&world, position.view.seat()), position.view);
                    assert_eq!(position.by_origin(&world), truth);
                }
            }
        }
    }
    assert!(with_three_piles > 20);
}

#[test]
fn weights_undo_what_a_tracker_reads_from_the_play() {
    let mut leanings = 0;
    for position in (0..90).step_by(3).map(position) {
        let Position { game, view, .. } = &position;
        let mean_sum = |new, is_weighed: bool| {
            let worlds = position.tracker(new);
            let mut rng = Rng::new(1);
            let (mut sum, mut total) = (0.0, 0.0);
            for _ in 0..6000 {
                let (world, weight) = worlds.sample_weighted(game, view, &mut rng);
                let weight = if is_weighed { weight } else { 1.0 };
                let display = world.display(view.seat().ahead(view.players() - 1, view.players()));
                sum += weight * display.iter().map(|card| card.index() as f64).sum::<f64>();
                total += weight;
            }
            sum / total
        };
        let uniform = mean_sum(Worlds::uniform, false);
        let leaning = (mean_sum(Worlds::proposing, false) - uniform).abs();
        let left = (mean_sum(Worlds::proposing, true) - uniform).abs();
        assert!(left < 0.5, "{left} of {leaning}");
        leanings += usize::from(leaning > 0.8);
    }
    assert!(leanings > 3, "{leanings}");
}

#[test]
fn a_card_that_was_kept_is_believed_low_and_others_are_uniform() {
    let game = BeaverGang::from_spec("beaver-gang", 2).unwrap();
    let record =
        json!({"displays": [["5", "9", "5", "5"], ["9", "9", "9", "9"]], "drawn": ["9", "2"]});
    let mut deal = serde_json::from_value(record).unwrap();
    let mut events = Vec::new();
    let mut state = game.restore(0, Seat::new(0), &mut deal, |event| events.push(event)).unwrap();
    for action in [Action::Draw, Action::Keep(Slot::new(1)), Action::Pass] {
        game.play_recorded(&mut state, action, &mut deal, |event| events.push(event)).unwrap();
    }
    let position = Position { game, state, view: game.view(&state, Seat::new(1)), events };
    let means = |new| {
        let worlds = position.tracker(new);
        let mut rng = Rng::new(1);
        let in_lanes = (0..500)
            .flat_map(|seed| {
                position.batch(&worlds, &Dice::new(Seed::new(seed))).cards.as_slice()[1]
            })
            .map(f64::from);
        let plain = (0..32_000).map(|_| {
            worlds.sample(&game, &position.view, &mut rng).display(Seat::new(0))[1].index() as f64
        });
        [in_lanes.sum::<f64>() / 32_000.0, plain.sum::<f64>() / 32_000.0]
    };
    // Seat 1 has seen four nines, which leaves 41 numbers that sum to 189.
    assert!(means(Worlds::uniform).iter().all(|mean| (mean - 189.0 / 41.0).abs() < 0.08));
    assert!(means(Worlds::reading_choices).iter().all(|mean| (1.9..2.8).contains(mean)));
}

/// Plays one lane by the plain rules, with its draws. Returns the quarter points of each seat.
fn plain_playout(
    position: &Position,
    mut world: State,
    first: Action,
    lane_policies: &[LanePolicy; MAX_SEATS],
    drawn: Vec<Card>,
    special: u8,
) -> Vec<u8> {
    let game = &position.game;
    let count = drawn.len();
    let mut deal = serde_json::from_value(json!({"displays": [], "drawn": drawn})).unwrap();
    let mut scores = vec![0; game.players()];
    let mut draws = 0;
    let mut action = first;
    loop {
        // The lanes draw no replacements, so the record may run out once the displays are shown.
        let played = game.play_recorded(&mut world, action, &mut deal, |event| match event {
            Event::Drew { .. } => draws += 1,
            Event::Shown { seat, display } => {
                scores[seat.index()] =
                    display.iter().map(|card| card.number().map_or(special, |n| 4 * n)).sum()
            }
            _ => {}
        });
        let view = game.view(&world, game.view(&world, Seat::new(0)).to_act());
        if view.stage() == Stage::Over {
            assert_eq!(draws, count);
            return scores;
        }
        played.unwrap();
        action = match lane_policies[view.seat().index()] {
            LanePolicy::Heuristic(heuristic) => {
                heuristic.act(game, &view, game.legal(&world), &mut Rng::new(0))
            }
            LanePolicy::Thumb(thumb) => {
                thumb.choose(&view, &seen_displays(&view), game.legal(&world))
            }
        };
        assert!(game.legal(&world).contains(action));
    }
}

#[test]
fn lanes_play_by_the_plain_rules_at_every_level() {
    for (case, position) in (0..300).map(position).enumerate() {
        let game = &position.game;
        let mut rng = Rng::new(case as u64);
        let dice = Dice::new(Seed::new(rng.bits()));
        let batch = position.batch(&position.tracker(Worlds::reading_choices), &dice);
        let thumb = Thumb {
            unknown: 18 + rng.below(5) as u8,
            kept: 8 + rng.below(7) as u8,
            tolerance: rng.below(7) as u8,
            takes: 4 * rng.below(10) as u8,
            ..Thumb::new(game, game.pack())
        };
        let lane_policies = std::array::from_fn(|_| match rng.below(3) {
            0 => LanePolicy::Thumb(Thumb { knock_lead: 4 + rng.below(16) as u8, ..thumb }),
            _ => LanePolicy::Heuristic(Heuristic::knocking_at(4 + rng.below(8) as u8)),
        });
        let root = Root::new(game, &position.view, lane_policies, thumb);
        let action = Random.act(game, &position.view, game.legal(&position.state), &mut rng);
        let play = |(_, level)| {
            let mut drawn = vec![Vec::new(); LANES];
            let scores = dispatch!(level, simd => root.play_out(simd, &batch, action, &dice, |cards, lanes| {
                (0..LANES).filter(|lane| lanes.to_bitmask() >> lane & 1 == 1).for_each(|lane| drawn[lane].push(Card::from_index(cards[lane].into())));
            }));
            (scores, drawn)
        };
        let plays: Vec<_> = vectors::available().into_iter().map(play).collect();
        assert!(plays.iter().all(|play| *play == plays[0]));
        let (scores, drawn) = &plays[0];
        for (lane, drawn) in drawn.iter().enumerate() {
            let plain = plain_playout(
                &position,
                position.world(&batch, lane),
                action,
                &lane_policies,
                drawn.clone(),
                thumb.unknown,
            );
            assert!(
                plain.iter().eq(scores[..game.players()].iter().map(|scores| &scores[lane])),
                "case {case}, lane {lane}"
            );
        }
    }
}

#[test]
fn dice_roll_bytes_as_they_roll_wider_numbers_at_every_level() {
    let dice = Dice::new(Seed::new(1));
    for counter in 0..1000 {
        let bounds: [u8; LANES] = std::array::from_fn(|lane| (7 * lane as u64 + counter) as u8);
        let expected = dice.roll(counter, |lane| bounds[lane].into());
        for (name, level) in vectors::available() {
            let rolls = dispatch!(level, simd => {
                dice.roll_bytes(counter, u8x64::from_slice(simd, &bounds)).to_array()
            });
            assert_eq!(rolls.map(u16::from), expected, "{name}");
        }
    }
}

#[test]
fn whole_tables_in_lanes_play_the_plain_games_at_every_level() {
    let tables: [&[&str]; 12] = [
        &["heuristic"; 4],
        &["memory"; 4],
        &["memory"; 6],
        &["random"; 3],
        &["random", "memory"],
        &["memory:knock=6.25:lead=20:takes=9:kept=9", "memory", "memory:tolerance=5:draw-twice=10"],
        &["memory:knock=0:lead=0:takes=0:kept=0:tolerance=0:draw-twice=0", "memory:knock=36"],
        &["memory", "heuristic", "random", "random"],
        &["heuristic:knock=0"; 6],
        &["memory:recall=0.7"; 4],
        &[
            "memory:recall=0",
            "memory:recall=0.5:knock=2:lead=20",
            "random",
            "memory",
            "memory:recall=0.9",
        ],
        &["heuristic:knock=3", "memory", "heuristic", "heuristic:knock=3", "memory"],
    ];
    let specs = SPECS.into_iter().chain([
        "beaver-gang:rounds=9:knock=after-lap:turn-limit=1:first-starter=1",
        "beaver-gang:rounds=1:specials=0/0/0",
    ]);
    let mut at_limit = 0;
    for spec in specs {
        for bots in tables {
            let games = check_table(&super::roster(), &super::fast_paths(), spec, bots, 150);
            let rounds = games.iter().flat_map(|game| &game.rounds);
            at_limit += rounds.filter(|round| round.length.hit_limit).count();
        }
    }
    assert!(at_limit > 1000);
    for bots in tables {
        for spec in drawn_specs::<BeaverGang>(bots.len(), 4) {
            check_table(&super::roster(), &super::fast_paths(), &spec, bots, 20);
        }
    }
}

#[test]
fn a_changed_option_is_known_only_by_its_own_name() {
    let known = super::lanes::KNOWN_OPTIONS;
    for option in [
        "rounds=9",
        "specials=1/1/1",
        "second-card=may-discard",
        "first-discard=number",
        "knock=after-lap",
        "turn-limit=5",
        "first-starter=1",
    ] {
        let game = BeaverGang::from_spec(&format!("beaver-gang:{option}"), 4).unwrap();
        for &dropped in known {
            let others = Vec::from_iter(known.iter().copied().filter(|&name| name != dropped));
            assert_eq!(game.changes_only(&others), !option.starts_with(dropped), "{option}");
        }
    }
}
