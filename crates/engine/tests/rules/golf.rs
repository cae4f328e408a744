use cardlab_engine::golf::{Card, Counts, Event, Golf, Stage};
use cardlab_engine::{Actions, Game, InputError, Moment, Replay, Rng, Seat, conformance};
use serde_json::json;

fn play(
    spec: &str,
    grids: &[&str],
    drawn: &str,
    actions: &str,
) -> Result<(Golf, Vec<Moment<Golf>>), InputError> {
    let game = Golf::from_spec(spec, grids.len())?;
    let words = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_owned));
    let grids: Vec<_> = grids.iter().copied().map(words).collect();
    let round =
        json!({"starter": 0, "grids": grids, "drawn": words(drawn), "actions": words(actions)});
    Ok((game, Replay::new(game).moments(&Default::default(), &[round])?))
}

/// The scores, or else the seat to act and its actions.
fn ending(spec: &str, grids: &[&str], drawn: &str, actions: &str) -> String {
    let (game, moments) = play(spec, grids, drawn, actions).unwrap();
    let state = &moments.last().unwrap().state;
    let legal = Vec::from_iter(game.legal(state).iter().map(|action| action.to_string()));
    game.to_act(state)
        .map_or(format!("{:?}", game.scores(state)), |seat| format!("{seat}: {}", legal.join(" ")))
}

const GRIDS: [&str; 2] = ["2 2 K 2 A 9", "J 10 7 Q 10 3"];
const FIVE_EACH: &str = "flip:0 flip:1 flip:2 flip:3 flip:4 flip:0 flip:1 flip:2 flip:3 flip:4";
const START: &str = "take:0 take:1 take:2 take:3 take:4 take:5 draw";

#[test]
fn it_conforms() {
    for spec in [
        "six-card-golf:rounds=3",
        "golf:open=0:discard=flip:ending=last-lap:rounds=3",
        "golf:open=5:ending=last-lap:turn-limit=2:first-starter=1:rounds=3",
    ] {
        for players in 2..=6 {
            conformance::check(&Golf::from_spec(spec, players).unwrap(), 20).unwrap();
        }
    }
}

#[test]
fn seats_open_in_turn_and_then_the_starter_begins() {
    assert_eq!(ending("golf", &GRIDS, "5", "flip:1"), "0: flip:0 flip:2 flip:3 flip:4 flip:5");
    assert!(ending("golf", &GRIDS, "5", "flip:1 flip:0").starts_with("1: flip:0"));
    assert_eq!(ending("golf", &GRIDS, "5", "flip:1 flip:0 flip:5 flip:2"), format!("0: {START}"));
    assert_eq!(
        ending("golf:open=0", &GRIDS, "5 4", "draw"),
        "0: keep:0 keep:1 keep:2 keep:3 keep:4 keep:5 discard"
    );
}

#[test]
fn a_pair_of_twos_scores_nothing_and_a_jack_and_a_queen_are_no_pair() {
    // 2 over 2, 2 over A, and K over the 5; J over Q, 10 over 10, and 7 over the unseen 3.
    assert_eq!(ending("golf:open=5", &GRIDS, "5", &format!("{FIVE_EACH} take:5")), "[4, 30]");
}

#[test]
fn a_last_lap_gives_each_other_seat_one_turn() {
    let spec = "golf:open=5:ending=last-lap";
    assert_eq!(ending(spec, &GRIDS, "5", &format!("{FIVE_EACH} take:5")), format!("1: {START}"));
    // The 9 that the closer gave up replaces the Q.
    assert_eq!(ending(spec, &GRIDS, "5", &format!("{FIVE_EACH} take:5 take:3")), "[4, 29]");
    let (game, moments) =
        play(spec, &GRIDS, "5 7", &format!("{FIVE_EACH} take:5 draw keep:5")).unwrap();
    let end = &moments.last().unwrap().state;
    assert_eq!(
        (&*game.scores(end), game.view(end, Seat::new(1)).closer()),
        (&[4, 20][..], Some(Seat::new(0)))
    );
}

#[test]
fn a_discard_may_force_a_flip_that_ends_the_round() {
    let discarded = format!("{FIVE_EACH} draw discard");
    assert_eq!(ending("golf:open=5", &GRIDS, "5 4", &discarded), format!("1: {START}"));
    assert_eq!(ending("golf:open=5:discard=flip", &GRIDS, "5 4", &discarded), "0: flip:5");
    assert_eq!(
        ending("golf:open=5:discard=flip", &GRIDS, "5 4", &format!("{discarded} flip:5")),
        "[8, 30]"
    );
}

#[test]
fn the_turn_limit_counts_no_opening_flip_and_ends_a_last_lap_too() {
    let spec = "golf:open=5:ending=last-lap:turn-limit=1";
    for (actions, scores, hit_limit) in
        [("draw discard take:5", [8, 31], true), ("take:5 draw discard", [4, 30], false)]
    {
        let (game, moments) = play(spec, &GRIDS, "5 4", &format!("{FIVE_EACH} {actions}")).unwrap();
        let end = &moments.last().unwrap().state;
        let length = game.length(end).unwrap();
        assert_eq!((game.to_act(end), length.turns, length.hit_limit), (None, 2, hit_limit));
        assert_eq!(*game.scores(end), scores);
    }
}

#[test]
fn a_reshuffle_returns_all_discards_but_the_top_one() {
    let grids = ["A A A A 2 2", "2 2 3 3 3 3"];
    let all = ["4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
        .map(|rank| [rank; 4].join(" "))
        .join(" ");
    let actions = "draw discard ".repeat(39) + "draw";
    let (game, moments) = play("golf:open=0", &grids, &format!("{all} 4"), &actions).unwrap();
    let last = moments.last().unwrap();
    let view = game.view(&last.state, Seat::new(1));
    let of = |heap: Counts, rank: &str| heap.of(rank.parse().unwrap());
    assert_eq!(
        (last.events[0], view.stage(), view.pile_size()),
        (Event::Reshuffled, Stage::Drawn, 38)
    );
    assert_eq!((view.top().to_string(), view.buried().len()), ("K".to_owned(), 0));
    assert_eq!(["4", "5", "K", "A"].map(|rank| of(view.draw_pool(), rank)), [3, 4, 3, 0]);
    assert_eq!((view.face_down_pool().len(), of(view.face_down_pool(), "A")), (12, 4));
    let error = play("golf:open=0", &grids, &format!("{all} A"), &actions).unwrap_err().to_string();
    assert!(error.contains("move 79: `A` is drawn, but the draw pile has none"), "{error}");
}

#[test]
fn impossible_records_and_options_are_named() {
    for (spec, grids, drawn, actions, cause) in [
        ("golf:endng=last-lap", &GRIDS[..], "5", "", "did you mean `ending`"),
        ("golf:discard=flop", &GRIDS, "5", "", "did you mean `flip`"),
        ("golf:open=6", &GRIDS, "5", "", "open"),
        ("golf", &["2 2 2 2 A 9", GRIDS[1]], "2", "", "more `2` cards"),
        ("golf", &["2 2 K 2 A 1", GRIDS[1]], "5", "", "`1` is not a card of Golf"),
        ("golf", &["2 2 K 2 A", GRIDS[1]], "5", "", "length 5"),
        ("golf", &GRIDS, "5", "flip:0 flip:0", "move 2: `flip:0` is not legal"),
        ("golf:open=0", &GRIDS, "5", "draw", "move 1: `drawn` has run out"),
    ] {
        let error = play(spec, grids, drawn, actions).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn five_players_have_two_packs_and_each_card_is_drawn_alike() {
    let pack = |players| Golf::from_spec("golf", players).unwrap().pack();
    assert_eq!([pack(4).len(), pack(5).len()], [52, 104]);
    let mut heap = pack(6);
    let king: Card = "K".parse().unwrap();
    (0..6).for_each(|_| _ = heap.remove(king));
    let mut rng = Rng::new(1);
    let mut drawn = [0.0; Card::KINDS];
    (0..98_000).for_each(|_| drawn[{ heap }.draw(&mut rng).index()] += 1.0);
    let misfit = |card: Card| {
        let expected = 1000.0 * heap.of(card) as f64;
        (drawn[card.index()] - expected).powi(2) / expected
    };
    // The 99.9th percentile of chi-squared with 12 degrees of freedom.
    assert!(Card::all().map(misfit).sum::<f64>() < 32.9);
}
