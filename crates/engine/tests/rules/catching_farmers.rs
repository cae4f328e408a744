use cardlab_engine::catching_farmers::{CardSet, CatchingFarmers, State};
use cardlab_engine::{Actions, Game, Match, Seat, Seed};

const HANDS: [&str; 4] =
    ["10C JH QC KD AS", "JC QH KC 10D 10S", "AC JD QD KS QS", "10H KH AH AD JS"];

fn position(spec: &str, round: usize, plays: &str) -> (CatchingFarmers, State) {
    let game = CatchingFarmers::from_spec(spec, 4).unwrap();
    let mut state =
        State::from_hands(&game, round, Seat::new(3), &HANDS.map(|hand| hand.parse().unwrap()))
            .unwrap();
    for card in plays.split_whitespace().map(|card| card.parse().unwrap()) {
        assert!(game.legal(&state).contains(card), "{card}");
        game.play_unchecked(&mut state, card, |_| {});
    }
    (game, state)
}

#[test]
fn a_seat_follows_suit_if_it_can_and_need_not_head_the_trick() {
    let legal = |plays| {
        let (game, state) = position("catching-farmers", 0, plays);
        (game.to_act(&state).unwrap().index(), game.legal(&state).to_string())
    };
    assert_eq!(legal(""), (0, "10C JH QC KD AS".into()));
    assert_eq!(legal("QC"), (1, "JC KC".into()));
    assert_eq!(legal("QC JC AC"), (3, "10H JS KH AD AH".into()));
    // The Ace of hearts is no trump, so the Ace of clubs leads next.
    assert_eq!(legal("QC JC AC AH").0, 2);
}

#[test]
fn jacks_count_minus_and_then_plus() {
    // Seat 2 takes JC and JS, seat 3 takes JD and JH.
    let plays = "QC JC AC JS  JD AD KD 10D  AH JH QH QD  KH AS KC KS  10H 10C 10S QS";
    let scores = |spec, round| {
        let (game, state) = position(spec, round, plays);
        assert_eq!(game.to_act(&state), None);
        game.scores(&state).to_vec()
    };
    assert_eq!(scores("catching-farmers", 3), [0, 0, -3, -7]);
    assert_eq!(scores("catching-farmers", 4), [0, 0, 3, 7]);
    assert_eq!(scores("catching-farmers:rounds=2:jacks=1000/100/10/1", 1), [0, 0, 11, 1100]);
}

#[test]
fn a_view_shows_voids_and_hand_sizes() {
    let (game, state) = position("catching-farmers", 0, "QC JC AC JS JD");
    let view = game.view(&state, Seat::new(0));
    assert_eq!(
        view.voids().iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["", "", "", "10C JC QC KC AC"]
    );
    assert_eq!(Seat::all(4).map(|seat| view.hand_size(seat)).collect::<Vec<_>>(), [4, 4, 3, 4]);
    let impossible = ["10C JH KD AS", "QH 10H 10D 10S", "QD KS QS", "KC KH AH AD"]
        .map(|hand| hand.parse().unwrap());
    assert!(
        State::from_view(&view, &impossible).unwrap_err().to_string().contains("did not follow")
    );
}

#[test]
fn the_deal_passes_left_and_illegal_cards_change_nothing() {
    let game = CatchingFarmers::from_spec("catching-farmers:first-dealer=3", 5).unwrap();
    let (mut play, mut dealers) = (Match::new(game, Seed::new(1), |_| {}), Vec::new());
    loop {
        dealers.push(play.first_seat().index());
        assert_eq!(play.to_act(), Some(play.first_seat().left(5)));
        while play.to_act().is_some() {
            let before = *play.state();
            for card in (CardSet::PACK - play.legal()).iter() {
                assert!(play.try_play(card, |_| panic!("nothing happens")).is_err());
            }
            assert_eq!(*play.state(), before);
            play.play(play.legal().get(0), |_| {});
        }
        if !play.next_round(|_| {}) {
            break;
        }
    }
    assert_eq!(dealers, [3, 4, 0, 1, 2, 3, 4, 0]);
    assert_eq!(play.totals().iter().sum::<i32>(), 0);
}

#[test]
fn sets_of_any_size_are_indexed_in_order() {
    for set in (0..1 << 20).step_by(97).chain([0x3ff, 0xffc00, 0xfffff]).map(CardSet::from_bits) {
        assert!(Actions::iter(&set).eq(set.iter()), "{set}");
    }
}
