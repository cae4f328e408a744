//! Games that are not known until the program runs, end on their totals, and choose who starts.

use std::fmt;

use cardlab::{
    ActionList, Analyse, BotKind, By, Compare, Ending, Exploit, Features, Game, GameInfo, Goal,
    InputError, League, Param, Per, PerSeat, Policy, Rate, Registry, Report, Rng, Roster, Run,
    Seat, Settings, Situation, Tracker, Train, Tune, Turn, conformance,
};
use serde::{Deserialize, Serialize};

use crate::support::{Desk, number, records, rows};

const SEATS: usize = 3;

/// Each seat scores its hidden card, or turns it over for the opposite one. The seat that is
/// furthest on starts the next round, and the game ends when one reaches the target.
#[derive(Clone, Debug)]
struct Race {
    info: GameInfo,
    ranks: u8,
    target: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
enum Action {
    Keep,
    Turn,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct State {
    first: Seat,
    cards: [u8; SEATS],
    actions: [Option<Action>; SEATS],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
struct Dealt {
    seat: Seat,
    card: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Deal {
    cards: [u8; SEATS],
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Keep { "keep" } else { "turn" })
    }
}

impl fmt::Display for Dealt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seat {} gets {}", self.seat, self.card)
    }
}

impl Game for Race {
    const INFO: GameInfo = GameInfo::new("unloaded", 1..=1, Goal::Most);
    type State = State;
    /// The state, with the others' cards as 0.
    type View = State;
    type Action = Action;
    type Actions = ActionList<Action, 2>;
    type Event = Dealt;
    type Deal = Deal;

    fn new(_: usize, _: &Settings) -> Result<Self, InputError> {
        Err(InputError::new("it must be loaded"))
    }

    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn players(&self) -> usize {
        SEATS
    }

    fn rounds(&self) -> usize {
        50
    }

    fn ending(&self, totals: &PerSeat<i32>) -> Ending {
        if totals.iter().any(|&total| total >= self.target) { Ending::Now } else { Ending::NotYet }
    }

    fn next_first_seat(&self, _: Seat, _: &State, totals: &PerSeat<i32>) -> Seat {
        Seat::all(SEATS).max_by_key(|&seat| totals[seat]).unwrap()
    }

    fn all_actions(&self) -> Vec<Action> {
        vec![Action::Keep, Action::Turn]
    }

    fn deal(&self, round: usize, first: Seat, mut chance: Rng, events: impl FnMut(Dealt)) -> State {
        let cards = [0; SEATS].map(|_| 1 + chance.below(self.ranks.into()) as u8);
        self.restore(round, first, &mut Deal { cards }, events).unwrap()
    }

    fn to_act(&self, state: &State) -> Option<Seat> {
        let mut seats = (0..SEATS).map(|step| state.first.ahead(step, SEATS));
        seats.find(|seat| state.actions[seat.index()].is_none())
    }

    fn legal(&self, state: &State) -> Self::Actions {
        self.all_actions().into_iter().filter(|_| self.to_act(state).is_some()).collect()
    }

    fn play_unchecked(&self, state: &mut State, action: Action, _: impl FnMut(Dealt)) {
        state.actions[self.to_act(state).unwrap().index()] = Some(action);
    }

    fn scores(&self, state: &State) -> PerSeat<i32> {
        PerSeat::from_fn(SEATS, |seat| {
            match (state.actions[seat.index()], state.cards[seat.index()]) {
                (Some(Action::Turn), card) => i32::from(self.ranks + 1 - card),
                (_, card) => card.into(),
            }
        })
    }

    fn view(&self, state: &State, seat: Seat) -> State {
        let cards =
            std::array::from_fn(|other| state.cards[other] * u8::from(other == seat.index()));
        State { cards, ..*state }
    }

    fn sees(seat: Seat, event: &Dealt) -> bool {
        event.seat == seat
    }

    fn record_deal(&self, dealt: &State, _: &[Dealt]) -> Deal {
        Deal { cards: dealt.cards }
    }

    fn restore(
        &self,
        _: usize,
        first: Seat,
        deal: &mut Deal,
        events: impl FnMut(Dealt),
    ) -> Result<State, InputError> {
        Seat::all(SEATS).zip(deal.cards).map(|(seat, card)| Dealt { seat, card }).for_each(events);
        Ok(State { first, cards: deal.cards, actions: [None; SEATS] })
    }
}

fn own_card(view: &State) -> u8 {
    view.cards.iter().sum()
}

impl Features for Race {
    const LAYOUT: u32 = 1;
    const INPUTS: usize = 0;
    const OUTPUTS: usize = 0;
    type History = ();

    fn sizes(&self) -> (usize, usize) {
        (self.ranks.into(), 2)
    }

    fn describe(turn: &Turn<'_, Self>, _: &(), out: &mut Situation<Action>) {
        out.inputs.one_of(turn.game.ranks.into(), usize::from(own_card(&turn.view) - 1));
        out.offer(Action::Keep, 0);
        out.offer(Action::Turn, 1);
    }
}

#[derive(Clone)]
struct Worlds;

impl Tracker<Race> for Worlds {
    fn sample(&self, game: &Race, view: &State, rng: &mut Rng) -> State {
        let draw = |card| if card > 0 { card } else { 1 + rng.below(game.ranks.into()) as u8 };
        State { cards: view.cards.map(draw), ..*view }
    }
}

/// Keeps a card of at least this rank.
#[derive(Clone)]
struct Keeper(u8);

impl Policy<Race> for Keeper {
    fn act(&self, _: &Race, view: &State, _: ActionList<Action, 2>, _: &mut Rng) -> Action {
        if own_card(view) >= self.0 { Action::Keep } else { Action::Turn }
    }
}

fn info(name: &str, goal: Goal, target: i64) -> GameInfo {
    GameInfo::new(name.to_owned().leak(), SEATS..=SEATS, goal)
        .with_loaded_options(|_| vec![Param::integer("target", target, 1..=100)])
}

/// `most` has six ranks and is won by the most points, and `fewest` has nine and is won by the fewest.
fn registry() -> Registry {
    let load = |registry: Registry, (name, goal, ranks, target)| {
        let info = info(name, goal, target);
        let own = info.clone();
        let new = move |_, options: &Settings| {
            Ok(Race { info: own.clone(), ranks, target: options.integer("target") as i32 })
        };
        let keeper = BotKind::rule("keeper", 1, |setup| Ok(Keeper(setup.integer("from") as u8)));
        let roster = Roster::new()
            .with(keeper.param(Param::integer("from", 4, 1..=9)))
            .with_search(|_| Worlds);
        registry.with_loaded_game(info, new, roster).with_learning::<Race>(None)
    };
    [("most", Goal::Most, 6, 20), ("fewest", Goal::Fewest, 9, 30)]
        .into_iter()
        .fold(Registry::new(), load)
}

fn command(desk: &Desk, line: &str) -> u8 {
    let words = line.split(' ').map(|word| match word.strip_prefix('@') {
        Some(name) => desk.path(name).into(),
        None => word.into(),
    });
    cardlab_cli::run(&registry(), &[], ["cardlab".into()].into_iter().chain(words))
}

#[test]
fn it_keeps_the_contracts() {
    let game = Race { info: info("most", Goal::Most, 20), ranks: 6, target: 20 };
    conformance::check_with_tracker(&game, |_| Worlds, 50).unwrap();
}

#[test]
fn a_game_ends_at_its_target_and_its_record_must_too() {
    let desk = Desk::new();
    let run = Run::new("most:target=15", ["keeper", "random"]).players(3).games(60);
    run.record(desk.path("games.jsonl")).play(&registry()).unwrap();
    let games = records(&desk.read("games.jsonl"));
    let mut lengths = std::collections::BTreeSet::new();
    for game in &games {
        let rounds = game["rounds"].as_array().unwrap();
        let mut totals = [0; SEATS];
        for (number, round) in rounds.iter().enumerate() {
            let most = *totals.iter().max().unwrap();
            assert!(
                most < 15
                    && (number == 0 || totals[round["dealer"].as_u64().unwrap() as usize] == most)
            );
            (0..SEATS).for_each(|seat| totals[seat] += round["scores"][seat].as_i64().unwrap());
        }
        assert!(totals.iter().any(|&total| total >= 15));
        lengths.insert(rounds.len());
    }
    assert!(lengths.len() > 1);
    assert_eq!(command(&desk, "replay @games.jsonl --check"), 0);
    for other in ["target=3", "target=99"] {
        desk.write("other.jsonl", desk.read("games.jsonl").replace("target=15", other));
        assert_ne!(command(&desk, "replay @other.jsonl --check"), 0, "{other}");
    }
}

#[test]
fn figures_for_a_round_count_the_rounds_that_were_played() {
    let desk = Desk::new();
    let run = Run::new("most", ["keeper", "random"]).players(3).games(900).by(By::Position);
    let results =
        run.rows(desk.path("rows.csv"), Per::Round).with_metrics().play(&registry()).unwrap();
    let rounds = rows(&desk.read("rows.csv"));
    for row in rows(&results.to_csv()) {
        let own =
            Vec::from_iter(rounds.iter().filter(|round| round["position"] == row["position"]));
        let mean =
            |column| own.iter().map(|round| number(round, column)).sum::<f64>() / own.len() as f64;
        assert_eq!(
            (number(&row, "games"), number(&row, "turns_per_round")),
            (own.len() as f64, 3.0)
        );
        assert!((number(&row, "mean_score") - mean("score")).abs() < 1e-5);
        assert!((number(&row, "win_rate") - mean("win_share")).abs() < 1e-5);
    }
    let margin =
        results.metrics().into_iter().find(|each| each.metric == "winning-margin").unwrap();
    assert!(margin.count > 0);

    let run = "run --game most --bots keeper,random --players 3 --games 900 --by position";
    for part in 1..=2 {
        assert_eq!(command(&desk, &format!("{run} --shard {part}/2 --out @{part}.json")), 0);
    }
    assert_eq!(command(&desk, "merge @1.json @2.json --out @merged.csv"), 0);
    assert_eq!(desk.read("merged.csv"), results.to_csv());
}

#[test]
fn search_and_training_play_for_the_goal_of_their_own_game() {
    for game in ["most", "fewest"] {
        for bot in ["mc:samples=8", "ismcts:iterations=30"] {
            let rows = Run::new(game, [bot, "random"])
                .players(3)
                .games(90)
                .play(&registry())
                .unwrap()
                .rows();
            assert!(rows[0].bot == bot && rows[0].win_rate.estimate > 0.6, "{game} {rows:?}");
        }
    }
    let curve =
        Train::new("fewest").field(["random"]).steps(8000).play(&registry()).unwrap().curve();
    assert!(curve[curve.len() - 1].1.estimate > 0.6, "{curve:?}");
    let reply = Exploit::new("most", "random").steps(8000).games(300).play(&registry()).unwrap();
    assert!(reply.gain.bounds.unwrap().0 > 0.0);
}

#[test]
fn every_other_study_plays_it() {
    let registry = registry();
    let league = League::new("most", ["keeper", "random"]).games(300).play(&registry).unwrap();
    assert_eq!(league.rankings()[0].bots, ["keeper", "random"]);
    assert!(Report::of(&league).unwrap().page().contains("most, 3 players"));
    let comparison = Compare::new("most", "keeper", "random", ["random"]).play(&registry).unwrap();
    assert_eq!(comparison.verdict, cardlab::Verdict::Better);
    let ratings = Rate::new("most", ["keeper", "keeper:from=1", "random"])
        .games(600)
        .play(&registry)
        .unwrap();
    assert_eq!(ratings.rows[0].bot, "keeper");
    let tuning = Tune::new("most", "keeper:from=1", ["from"])
        .games(9000)
        .confirm(30)
        .play(&registry)
        .unwrap();
    assert_eq!(tuning.tuned, "keeper");

    let desk = Desk::new();
    let run = Run::new("most", ["keeper", "random"]).players(3).games(30);
    run.record(desk.path("games.jsonl")).play(&registry).unwrap();
    let analyse = Analyse::new(desk.path("games.jsonl")).samples(16);
    let loss = |bot| analyse.clone().bot(bot).play(&registry).unwrap().losses[0].loss.estimate;
    assert!(loss("keeper") == 0.0 && loss("random") > 3.0);
    let rounds = records(&desk.read("games.jsonl"))[0]["rounds"].as_array().unwrap().len();
    let page = analyse.play(&registry).unwrap().page().unwrap();
    assert!(page.contains(r#""rounds":null,"isOver":true,"#));
    assert!(page.contains(&format!(r#"{{"round":{rounds},"#)));
}
