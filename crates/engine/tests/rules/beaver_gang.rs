use cardlab_engine::beaver_gang::{Action, BeaverGang, Card, Deal, Event, Slot, State};
use cardlab_engine::{Actions, Game, Match, Replay, Seat, Seed};
use serde_json::json;

/// A round with given cards, which seat 0 starts.
struct Round {
    game: BeaverGang,
    state: State,
    deal: Deal,
    events: Vec<Event>,
}

fn round(spec: &str, displays: &[&str], drawn: &str) -> Round {
    let words = |text: &str| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
    let game = BeaverGang::from_spec(spec, displays.len()).unwrap();
    let displays: Vec<_> = displays.iter().map(|display| words(display)).collect();
    let mut deal =
        serde_json::from_value(json!({"displays": displays, "drawn": words(drawn)})).unwrap();
    Round {
        state: game.restore(0, Seat::new(0), &mut deal, |_| {}).unwrap(),
        game,
        deal,
        events: Vec::new(),
    }
}

impl Round {
    fn play(&mut self, actions: &str) -> &mut Self {
        for text in actions.split_whitespace() {
            let action = Replay::new(self.game).action(text).unwrap();
            assert!(self.game.legal(&self.state).contains(action), "{text} among {}", self.legal());
            self.game
                .play_recorded(&mut self.state, action, &mut self.deal, |event| {
                    self.events.push(event)
                })
                .unwrap();
            self.game.audit(&self.state).unwrap();
        }
        self
    }

    fn legal(&self) -> String {
        self.game
            .legal(&self.state)
            .iter()
            .map(|action| action.to_string())
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn scores(&self) -> Vec<i32> {
        assert_eq!(self.game.to_act(&self.state), None);
        self.game.scores(&self.state).to_vec()
    }

    fn known(&self, seat: usize, owner: usize) -> String {
        let view = self.game.view(&self.state, Seat::new(seat));
        Slot::ALL
            .map(|slot| {
                view.card(Seat::new(owner), slot).map_or("?".into(), |card| card.to_string())
            })
            .join(" ")
    }
}

const TWO: [&str; 2] = ["1 2 3 4", "5 6 7 8"];
const KEEPS: &str = "keep:0 keep:1 keep:2 keep:3";

#[test]
fn only_a_number_can_be_taken() {
    assert_eq!(round("beaver-gang", &TWO, "peek").legal(), "draw");
    let mut round = round("beaver-gang", &["1 peek 3 4", "5 6 7 8"], "0");
    assert_eq!(round.legal(), "take:0 take:1 take:2 take:3 draw");
    // The special that leaves the display has no effect, and blocks the pile.
    assert_eq!(round.play("take:1").legal(), "knock pass");
    assert_eq!(round.play("pass").legal(), "draw");
    assert_eq!(round.known(1, 0), "? 0 ? ?");
}

#[test]
fn the_draw_twice_chain() {
    let mut round = round("beaver-gang", &TWO, "9 draw-twice 9 draw-twice 9 peek");
    assert_eq!(round.play("draw").legal(), "draw discard");
    assert_eq!(round.play("draw").legal(), format!("{KEEPS} discard"));
    // The second card must be used; as another draw-twice it starts afresh.
    assert_eq!(round.play("discard").legal(), "draw");
    assert_eq!(round.play("draw").legal(), format!("{KEEPS} discard"));
    assert_eq!(round.play("discard").legal(), "peek:0 peek:1 peek:2 peek:3");
    assert_eq!(round.play("peek:2").legal(), "knock pass");
    assert_eq!([round.known(0, 0), round.known(1, 0)], ["1 ? 3 4", "? ? ? ?"]);
    let view = round.game.view(&round.state, Seat::new(1));
    assert_eq!(
        (view.top(), format!("{:?}", view.buried()), view.turns()),
        (Card::PEEK, "[9, 9, 9, draw-twice, draw-twice]".into(), 1)
    );
}

#[test]
fn the_second_card_may_be_discarded_by_option() {
    let mut round = round("beaver-gang:second-card=may-discard", &TWO, "9 draw-twice 9 9");
    assert_eq!(round.play("draw draw discard").legal(), format!("{KEEPS} discard"));
    assert_eq!(round.play("discard").legal(), "knock pass");
}

#[test]
fn an_exchange_after_the_knock_hits_the_knocker_and_knowledge_follows_the_card() {
    let mut round = round("beaver-gang", &["0 1 1 1", "9 9 9 9", "2 2 2 2"], "8 8 exchange 8");
    round.play("draw discard knock draw");
    assert_eq!(round.game.legal(&round.state).len(), 33);
    assert!(
        round.legal().starts_with(
            "exchange:0:0:0 exchange:0:0:1 exchange:0:0:2 exchange:0:0:3 exchange:0:2:0"
        )
    );
    assert_eq!(round.play("exchange:3:0:0").legal(), "draw");
    assert_eq!(
        [round.known(0, 0), round.known(0, 1), round.known(1, 0)],
        ["? ? ? 1", "? ? ? 0", "9 ? ? ?"]
    );
    assert_eq!(round.play("draw discard").scores(), [12, 27, 8]);
}

#[test]
fn specials_are_replaced_from_the_knocker_leftwards() {
    let displays = ["peek 0 0 0", "0 exchange 4 peek", "draw-twice 1 1 1"];
    let mut round = round("beaver-gang", &displays, "9 9 9 9 9  peek exchange 2 3 5 8");
    round.play("draw discard pass draw discard knock draw discard draw discard");
    assert_eq!(round.scores(), [8, 9, 8]);
    assert_eq!(round.game.cards_of(&round.state, Seat::new(1)), "0 2 4 3");
    assert_eq!(round.game.view(&round.state, Seat::new(0)).buried().len(), 4);
}

#[test]
fn the_turn_limit_makes_a_knocker_without_asking() {
    let mut round = round("beaver-gang:turn-limit=1", &TWO, "9 9 9 9");
    round.play("draw discard pass draw discard");
    assert_eq!(round.events.last(), Some(&Event::LimitReached { seat: Seat::new(1) }));
    assert_eq!(round.play("draw discard").scores(), [10, 26]);
    let length = round.game.length(&round.state).unwrap();
    assert_eq!((length.turns, length.hit_limit), (3, true));
}

#[test]
fn after_lap_first_asks_the_last_seat_of_the_lap() {
    let mut round = round("beaver-gang:knock=after-lap", &["1 2 3 4"; 3], "9 9 9 9");
    assert!(round.play("draw discard draw discard").legal().ends_with("draw"));
    assert_eq!(round.play("draw discard").legal(), "knock pass");
    assert_eq!(round.game.to_act(&round.state), Some(Seat::new(2)));
}

#[test]
fn a_reshuffle_leaves_the_top_discard() {
    // Without specials, 21 cards lie beside these displays.
    let displays = ["0 0 0 0", "1 1 1 1", "2 2 2 2", "3 3 3 3", "4 4 4 4", "5 5 5 5"];
    let mut round = round(
        "beaver-gang:specials=0/0/0",
        &displays,
        "6 6 6 6 7 7 7 7 9 9 9 9 9 9 9 9 9 8 8 8 8  6",
    );
    round.play(&"draw discard pass ".repeat(20));
    assert!(round.state.draw_pile().is_empty() && !round.events.contains(&Event::Reshuffled));
    round.play("draw");
    let view = round.game.view(&round.state, Seat::new(2));
    assert_eq!((view.top().number(), view.buried().len(), view.pile_size()), (Some(8), 0, 19));
    assert_eq!([6, 8].map(|card| round.state.draw_pile().of(Card::from_index(card))), [3, 3]);
}

#[test]
fn scoring_reshuffles_too() {
    let displays = ["0 0 0 peek", "1 1 1 1", "2 2 2 2", "3 3 3 3", "4 4 4 4", "5 5 5 5"];
    let mut round = round(
        "beaver-gang:specials=0/1/0",
        &displays,
        "0 6 6 6 6 7 7 7 7 9 9 9 9 9 9 9 9 9 8 8 8 8  7",
    );
    round.play(
        &("draw discard pass ".repeat(15) + "draw discard knock " + &"draw discard ".repeat(5)),
    );
    assert_eq!(round.events[round.events.len() - 2], Event::Reshuffled);
    assert_eq!(round.scores(), [7, 4, 8, 12, 16, 20]);
}

#[test]
fn displays_match_the_exact_values() {
    const DEALS: u64 = 200_000;
    for (spec, exact) in [("beaver-gang", 0.79327), ("rat-a-tat-cat", 0.52887)] {
        let game = BeaverGang::from_spec(spec, 2).unwrap();
        let (mut with_special, mut total) = (0.0, 0.0);
        for seed in 0..DEALS {
            let mut play = Match::new(game, Seed::new(seed), |_| {});
            with_special += f64::from(
                play.state().display(Seat::new(1)).iter().any(|card| card.number().is_none()),
            );
            assert!(spec == "beaver-gang" || play.view(Seat::new(0)).top().number().is_some());
            while play.to_act().is_some() {
                let untouched = [Action::Discard, Action::Knock, Action::Draw];
                play.play(
                    untouched.into_iter().find(|&action| play.legal().contains(action)).unwrap(),
                    |_| {},
                );
            }
            total += f64::from(play.totals()[Seat::new(1)]);
        }
        let deals = DEALS as f64;
        assert!(
            (with_special / deals - exact).abs() < 4.0 * (exact * (1.0 - exact) / deals).sqrt()
        );
        assert!((total / deals - 20.0).abs() < 4.0 * 6.2 / deals.sqrt());
    }
}
