use cardlab_engine::{Rng, WIN};

use super::*;

/// A line-up in whose blocks the places win as `block` says.
fn lineup(
    bots: &[usize],
    seats: &[u64],
    blocks: u64,
    mut block: impl FnMut() -> Vec<i64>,
) -> Lineup {
    let mut sums = vec![Moments::default(); Lineup::sums_of(bots.len())];
    for _ in 0..blocks {
        let wins = block().into_iter().zip(seats);
        let surplus: Vec<i64> =
            wins.map(|(wins, &seats)| (wins - seats as i64) * i64::from(WIN)).collect();
        sums.iter_mut()
            .zip(Lineup::observations(&surplus))
            .for_each(|(sum, value)| sum.add(value, 0));
    }
    Lineup { bots: bots.to_vec(), seats: seats.to_vec(), blocks, sums }
}

/// How the games of a block hang together.
#[derive(Clone, Copy, Debug)]
enum Luck {
    Independent,
    /// One bot wins them all.
    Repeated,
    /// It evens out, as with duplicate deals.
    Spread,
}

fn simulate(
    elos: &[f64],
    tables: &[(&[usize], &[u64])],
    blocks: u64,
    luck: Luck,
    rng: &mut Rng,
) -> Vec<Lineup> {
    let strengths: Vec<f64> = elos.iter().map(|elo| elo / ELO).collect();
    let play = |&(bots, seats): &(&[usize], &[u64])| {
        let chances = lineup(bots, seats, 0, Vec::new).chances(&strengths);
        let games: u64 = seats.iter().sum();
        lineup(bots, seats, blocks, || {
            let shared = rng.fraction();
            let mut wins = vec![0; bots.len()];
            for game in 0..games {
                let mut draw = match luck {
                    Luck::Independent => rng.fraction(),
                    Luck::Repeated => shared,
                    Luck::Spread => (game as f64 + rng.fraction()) / games as f64,
                };
                let is_reached = |chance: &f64| {
                    draw -= chance;
                    draw < 0.0
                };
                wins[chances.iter().position(is_reached).unwrap_or(0)] += 1;
            }
            wins
        })
    };
    tables.iter().map(play).collect()
}

const FIVE: [(&[usize], &[u64]); 5] = [
    (&[0, 1, 2, 3], &[1; 4]),
    (&[0, 1, 2, 4], &[1; 4]),
    (&[0, 1, 3, 4], &[1; 4]),
    (&[0, 2, 3, 4], &[1; 4]),
    (&[1, 2, 3, 4], &[1; 4]),
];
const THREE: [(&[usize], &[u64]); 3] =
    [(&[0, 1, 2], &[2, 1, 1]), (&[0, 1, 2], &[1, 2, 1]), (&[0, 1, 2], &[1, 1, 2])];

#[test]
fn intervals_cover_about_95_in_100() {
    const TRIALS: usize = 400;
    let mut rng = Rng::new(1);
    for (elos, tables, anchor) in [
        (&[150.0, 90.0, 80.0, -20.0, -300.0][..], &FIVE[..], None),
        (&[0.0, -10.0, -200.0], &THREE, Some(0)),
    ] {
        for luck in [Luck::Independent, Luck::Repeated, Luck::Spread] {
            let [mut ratings, mut ranks, mut alarms] = [0; 3];
            for _ in 0..TRIALS {
                let all =
                    standings(elos.len(), &simulate(elos, tables, 100, luck, &mut rng), anchor);
                alarms += usize::from(all.iter().any(|each| each.misfit.is_some()));
                for each in all.iter().filter(|each| Some(each.bot) != anchor) {
                    let (low, high) = each.elo.bounds.unwrap();
                    ratings += usize::from((low..=high).contains(&elos[each.bot]));
                    ranks += usize::from(each.ranks.contains(&(each.bot + 1)));
                }
            }
            let cases = (TRIALS * (elos.len() - anchor.iter().len())) as f64;
            let [ratings, ranks] = [ratings, ranks].map(|count| count as f64 / cases);
            println!(
                "{} bots, {luck:?}: ratings {ratings}, ranks {ranks}, alarms {alarms}",
                elos.len()
            );
            assert!((0.93..0.97).contains(&ratings) && ranks >= 0.95 && alarms < TRIALS / 20);
        }
    }
}

#[test]
fn two_bots_by_hand() {
    // The first wins 150 of 200 games, and its wins in a block have a sample variance of 25 / 99.
    let mut blocks = [vec![2, 0], vec![1, 1]].into_iter().cycle();
    let table = lineup(&[0, 1], &[1, 1], 100, || blocks.next().unwrap());
    let first = &standings(2, &[table], Some(1))[0];
    let error = (100.0 * 25.0 / 99.0f64).sqrt() / (200.0 * 0.75 * 0.25);
    assert!((first.elo.estimate - 400.0 * 3f64.log10()).abs() < 1e-6);
    assert!((first.elo.high().unwrap() - first.elo.estimate - 1.984217 * ELO * error).abs() < 1e-4);
    assert_eq!((first.win_rate.estimate, first.ranks.clone()), (0.75, 1..=1));
}

#[test]
fn a_bot_that_never_wins_has_no_bounds_and_spoils_no_others() {
    let elos = [100.0, 50.0, 0.0, -150.0, -1e4];
    let lineups = simulate(&elos, &FIVE, 2000, Luck::Independent, &mut Rng::new(1));
    let all = standings(5, &lineups, None);
    assert!(all[4].elo.bounds.is_none() && !all[4].is_linked && all[4].ranks == (5..=5));
    assert!(all.iter().map(|each| each.elo.estimate).sum::<f64>().abs() < 1e-6);
    assert!(all[..4].iter().all(|each| each.elo.high().unwrap() - each.elo.low().unwrap() < 15.0));
    let from_the_loser = standings(5, &lineups, Some(4));
    assert!(from_the_loser[..4].iter().all(|each| each.elo.bounds.is_none()));
}

#[test]
fn blocks_that_are_all_alike_count_as_one_game_each() {
    let all = standings(2, &[lineup(&[0, 1], &[2, 2], 10_000, || vec![2, 2])], Some(1));
    assert!((all[0].elo.high().unwrap() - 1.96 * ELO * 2.0 / 100.0).abs() < 0.01);
    assert!(all.iter().all(|each| each.rank == 1 && each.ranks == (1..=2)));
}

#[test]
fn a_cycle_is_a_misfit() {
    let pair = |bots: [usize; 2]| {
        let mut blocks = [vec![2, 0], vec![1, 1]].into_iter().cycle();
        lineup(&bots, &[1, 1], 200, || blocks.next().unwrap())
    };
    for each in standings(3, &[[0, 1], [1, 2], [2, 0]].map(pair), None) {
        assert!(each.elo.estimate.abs() < 1e-6);
        assert!((each.misfit.unwrap().miss.abs() - 0.25).abs() < 1e-9);
    }
}
