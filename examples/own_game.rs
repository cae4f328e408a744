//! A game of one's own, Kuhn poker, with every command of cardlab:
//!
//! ```text
//! cargo run --release --example own_game -- league --game kuhn-poker --bots random,honest,mc
//! cargo run --release --example own_game -- train --game kuhn-poker --steps 1M --out kuhn.safetensors
//! ```
//!
//! Two players each pay 1 and get one of three cards. In turn they pass or bet 1 more. A pass
//! after a bet gives the pot up; otherwise the higher card takes it.

use std::fmt;
use std::process::ExitCode;

use cardlab::{
    ActionList, BotKind, ChanceVisitor, Features, Game, GameInfo, Goal, InputError, Param, Past,
    PerSeat, Policy, Registry, Rng, Roster, Seat, Settings, Situation, Tracker, Turn,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
struct KuhnPoker {
    rounds: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Pass,
    Bet,
}

/// What both seats know.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct Betting {
    dealer: Seat,
    actions: [Option<Action>; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct State {
    cards: [u8; 2],
    betting: Betting,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct View {
    seat: Seat,
    card: u8,
    betting: Betting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Event {
    Dealt { seat: Seat, card: u8 },
    Acted { seat: Seat, action: Action },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Deal {
    cards: [u8; 2],
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Bet { "bet" } else { "pass" })
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dealt { seat, card } => write!(f, "seat {seat} gets card {card}"),
            Self::Acted { seat, action } => write!(f, "seat {seat}: {action}"),
        }
    }
}

fn lay_out(cards: [u8; 2], dealer: Seat, mut events: impl FnMut(Event)) -> State {
    Seat::all(2).for_each(|seat| events(Event::Dealt { seat, card: cards[seat.index()] }));
    State { cards, betting: Betting { dealer, actions: [None; 3] } }
}

impl Game for KuhnPoker {
    const INFO: GameInfo = GameInfo::new("kuhn-poker", 2..=2, Goal::Most)
        .described(
            "Poker with three cards.",
            "Pass or bet. A pass after a bet gives up; else the higher card wins.",
        )
        .with_options(|_| {
            vec![Param::integer("rounds", 10, 1..=100).about("The number of rounds.")]
        });

    type State = State;
    type View = View;
    type Action = Action;
    type Actions = ActionList<Action, 2>;
    type Event = Event;
    type Deal = Deal;

    fn new(_players: usize, options: &Settings) -> Result<Self, InputError> {
        Ok(Self { rounds: options.integer("rounds") as usize })
    }

    fn players(&self) -> usize {
        2
    }

    fn rounds(&self) -> usize {
        self.rounds
    }

    fn all_actions(&self) -> Vec<Action> {
        vec![Action::Pass, Action::Bet]
    }

    fn deal(
        &self,
        _round: usize,
        dealer: Seat,
        mut chance: Rng,
        events: impl FnMut(Event),
    ) -> State {
        let mut pack = [1, 2, 3];
        chance.shuffle(&mut pack);
        lay_out([pack[0], pack[1]], dealer, events)
    }

    fn to_act(&self, state: &State) -> Option<Seat> {
        match state.betting.actions {
            [None, ..] | [Some(Action::Pass), Some(Action::Bet), None] => {
                Some(state.betting.dealer.left(2))
            }
            [_, None, _] => Some(state.betting.dealer),
            _ => None,
        }
    }

    fn legal(&self, state: &State) -> Self::Actions {
        [Action::Pass, Action::Bet].into_iter().filter(|_| self.to_act(state).is_some()).collect()
    }

    fn play_unchecked(&self, state: &mut State, action: Action, mut events: impl FnMut(Event)) {
        events(Event::Acted { seat: self.to_act(state).expect("the action is legal"), action });
        state.betting.actions[state.betting.actions.iter().flatten().count()] = Some(action);
    }

    fn scores(&self, state: &State) -> PerSeat<i32> {
        let dealer = state.betting.dealer;
        let higher = Seat::new((state.cards[1] > state.cards[0]).into());
        let (winner, stake) = match state.betting.actions {
            [Some(Action::Pass), Some(Action::Pass), _] => (higher, 1),
            [Some(Action::Bet), Some(Action::Pass), _] => (dealer.left(2), 1),
            [.., Some(Action::Pass)] => (dealer, 1),
            _ => (higher, 2),
        };
        PerSeat::from_fn(2, |seat| if seat == winner { stake } else { -stake })
    }

    fn view(&self, state: &State, seat: Seat) -> View {
        View { seat, card: state.cards[seat.index()], betting: state.betting }
    }

    fn sees(seat: Seat, event: &Event) -> bool {
        !matches!(event, Event::Dealt { seat: holder, .. } if *holder != seat)
    }

    fn record_deal(&self, dealt: &State, _events: &[Event]) -> Deal {
        Deal { cards: dealt.cards }
    }

    fn restore(
        &self,
        _round: usize,
        dealer: Seat,
        deal: &mut Deal,
        events: impl FnMut(Event),
    ) -> Result<State, InputError> {
        match deal.cards {
            [a @ 1..=3, b @ 1..=3] if a != b => Ok(lay_out(deal.cards, dealer, events)),
            _ => Err(InputError::new("the cards must be two of 1, 2 and 3")),
        }
    }

    /// With this, `exploit` finds the exact best reply.
    fn for_each_deal(&self, dealer: Seat, visit: &mut ChanceVisitor<'_, Self>) {
        for cards in [[1, 2], [1, 3], [2, 1], [2, 3], [3, 1], [3, 2]] {
            let mut events = Vec::new();
            let state = lay_out(cards, dealer, |event| events.push(event));
            if !visit(1.0 / 6.0, &state, &events) {
                return;
            }
        }
    }

    fn cards_of(&self, state: &State, seat: Seat) -> String {
        state.cards[seat.index()].to_string()
    }

    fn picture(&self, view: &View, _memory_aid: bool) -> String {
        format!("Your card: {}", view.card)
    }
}

/// Bets with the highest card only.
#[derive(Clone)]
struct Honest;

impl Policy<KuhnPoker> for Honest {
    fn act(&self, _: &KuhnPoker, view: &View, _: ActionList<Action, 2>, _: &mut Rng) -> Action {
        if view.card == 3 { Action::Bet } else { Action::Pass }
    }
}

/// Gives the other seat one of the other two cards. That is all that `mc` and `ismcts` need.
#[derive(Clone)]
struct Worlds;

impl Tracker<KuhnPoker> for Worlds {
    fn sample(&self, _: &KuhnPoker, view: &View, rng: &mut Rng) -> State {
        let mut cards = [(view.card + rng.below(2) as u8) % 3 + 1; 2];
        cards[view.seat.index()] = view.card;
        State { cards, betting: view.betting }
    }
}

/// One input for each card and stage of the betting. That is all that `train` and `net` need.
impl Features for KuhnPoker {
    const LAYOUT: u32 = 1;
    const INPUTS: usize = 3 * 4;
    const OUTPUTS: usize = 2;

    type History = ();

    fn describe(turn: &Turn<'_, Self>, _: &(), out: &mut Situation<Action>) {
        let stage = match turn.view.betting.actions {
            [None, ..] => 0,
            [Some(Action::Pass), None, _] => 1,
            [Some(Action::Bet), ..] => 2,
            _ => 3,
        };
        out.inputs.one_of(Self::INPUTS, 4 * usize::from(turn.view.card - 1) + stage);
        out.offer(Action::Pass, 0);
        out.offer(Action::Bet, 1);
    }

    /// With this, `net:samples` reads the other seat's betting.
    fn retrace(&self, world: &State, _: &[Event]) -> Option<Past<Self>> {
        let Betting { dealer, actions } = world.betting;
        Some(Past::new(
            dealer,
            Deal { cards: world.cards },
            actions.into_iter().flatten().collect(),
        ))
    }
}

fn registry() -> Registry {
    let honest =
        BotKind::rule("honest", 1, |_| Ok(Honest)).about("Bets with the highest card only.");
    let roster = Roster::new().with(honest.deterministic()).with_search(|_| Worlds);
    Registry::new().with_game(roster).with_learning::<KuhnPoker>(None)
}

fn main() -> ExitCode {
    cardlab::main(registry())
}

#[test]
fn it_keeps_the_contracts() {
    let game = KuhnPoker::from_spec("kuhn-poker", 2).unwrap();
    cardlab::conformance::check_with_tracker(&game, |_| Worlds, 100).unwrap();
}

#[test]
fn the_search_bots_play_it() {
    for bot in ["mc", "ismcts:iterations=100"] {
        let rows = cardlab::Run::new("kuhn-poker", [bot, "random"])
            .games(1000)
            .play(&registry())
            .unwrap()
            .rows();
        assert!(rows[0].bot == bot && rows[0].win_rate.bounds.unwrap().0 > 0.5);
    }
}

#[test]
fn a_league_and_a_comparison_take_its_player_count() {
    let league = cardlab::League::new("kuhn-poker", ["honest", "random"]).games(100);
    assert_eq!(league.play(&registry()).unwrap().rankings()[0].par, 0.5);
    let compare = cardlab::Compare::new("kuhn-poker", "honest", "random", ["random"]).games(100);
    assert_eq!(compare.play(&registry()).unwrap().games, 100);
}

#[test]
fn a_network_learns_the_best_reply_to_an_honest_bot() {
    // It bluffs with 1, calls with 3 alone, and so gains (-1/2 + 0 + 1) / 3 points a round in the
    // first seat. As the dealer it can bluff after a pass, and gains (0 + 0 + 1) / 3.
    let best = 10.0 * (1.0 / 6.0 + 1.0 / 3.0) / 2.0;
    let exploit = cardlab::Exploit::new("kuhn-poker", "honest").steps(300_000).games(40_000);
    let gain = exploit.play(&registry()).unwrap().gain.estimate;
    assert!((gain - best).abs() < 0.08, "{gain}");
}

#[cfg(unix)]
#[test]
fn a_network_learns_to_bluff_a_program_that_always_gives_up() {
    // No copy of a program can play in playouts, so only its true play can teach this.
    let program =
        r#"python3 -c 'for line in open(0): "legal" in line and print("pass", flush=True)'"#;
    let exploit = cardlab::Exploit::new("kuhn-poker", "meek").exec("meek", program);
    let found = exploit.steps(30_000).games(200).play(&registry()).unwrap();
    assert_eq!(found.gain.estimate, 10.0);
}

#[test]
fn net_searches_it() {
    let net = "net:weights=[tests/fixtures/weights-1/kuhn-poker.safetensors]";
    let run = cardlab::Run::new("kuhn-poker", [&format!("{net}:samples=20"), "random"]);
    let rows = run.games(1000).play(&registry()).unwrap().rows();
    assert!(rows[0].bot.starts_with("net") && rows[0].win_rate.bounds.unwrap().0 > 0.5);
}

#[test]
fn a_stored_training_of_format_1_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    // A checkpoint of one's own game names the executable that wrote it, so this takes that one's place.
    let mut stored = std::fs::read("tests/fixtures/weights-1/stopped.checkpoint").unwrap();
    let at = stored.windows(10).position(|window| window == b"1262626089").unwrap();
    let own = crc32fast::hash(&std::fs::read(std::env::current_exe().unwrap()).unwrap());
    stored[at..at + 10].copy_from_slice(format!("{own:10}").as_bytes());
    std::fs::write(folder.path().join("stopped.checkpoint"), stored).unwrap();
    let train = cardlab::Train::new("kuhn-poker").field(["honest"]).steps(200_000);
    let train = train.out(folder.path().join("stopped"));
    let refusal = train.clone().seed(2).resume().play(&registry()).unwrap_err();
    assert!(refusal.to_string().contains("another training"), "{refusal}");
    let curve = train.resume().play(&registry()).unwrap().curve();
    assert_eq!((curve.len(), curve[1].0), (21, 10_401));
    assert!(curve[8..].iter().all(|(_, rate)| rate.bounds.unwrap().0 > 0.6), "{curve:?}");
}

#[test]
fn self_play_learns_it() {
    let curve = cardlab::Train::new("kuhn-poker").steps(300_000).play(&registry()).unwrap().curve();
    assert!(curve[curve.len() - 1].1.bounds.unwrap().0 > 0.5, "{curve:?}");
}

#[test]
fn stored_weights_of_format_1_still_play() {
    let stored = "tests/fixtures/weights-1/kuhn-poker.safetensors";
    let run = cardlab::Run::new("kuhn-poker", [&format!("net:weights=[{stored}]"), "honest"]);
    let results = run.games(1000).play(&registry()).unwrap();
    let expected = std::fs::read_to_string("tests/fixtures/weights-1/results.csv").unwrap();
    let wanted = expected.lines().map(|line| line.split(',').take(12).collect::<Vec<_>>());
    let csv = results.to_csv();
    assert!(csv.lines().map(|line| line.split(',').take(12).collect::<Vec<_>>()).eq(wanted));
}

#[test]
fn the_exact_best_reply_to_random_gains_eleven_in_twenty_four() {
    let reply = cardlab::Exploit::new("kuhn-poker", "random").play(&registry()).unwrap();
    assert!((reply.gain.estimate - 11.0 / 24.0).abs() < 1e-9, "{reply}");
}
