//! Who sits with whom: each bot equally often, and each pair equally or nearly so.
//!
//! Nothing here may ever change, or a seed would give other games.

use cardlab_engine::Rng;

/// A larger study has more line-ups, but only while each keeps so many blocks.
const LEAST_BLOCKS: u64 = 20;
/// Their number grows no further than this.
const ENOUGH: usize = 1024;

/// The bot in each seat of each line-up, for a study of about so many `blocks`. Rounding those up
/// to a multiple of the line-ups never changes them.
pub(super) fn lineups(bots: usize, players: usize, blocks: u64) -> Vec<Vec<usize>> {
    // Every bot has the seats that go round, and some have one more.
    let everyone: Vec<usize> = (0..players / bots).flat_map(|_| 0..bots).collect();
    let chosen = players % bots;
    // With these, each pair meets about twice.
    let mut count = (2 * (bots - 1)).div_ceil(players * (players - 1)) * bots;
    while 2 * count <= ENOUGH && blocks > 2 * count as u64 * LEAST_BLOCKS {
        count *= 2;
    }
    let mut rng = Rng::new(0);
    let choices = if bots <= players || binomial(bots, chosen) <= 2 * count as u64 {
        let mut all = subsets(bots, chosen);
        // So that a study which is stopped early has met most bots.
        rng.shuffle(&mut all);
        all
    } else {
        balanced(bots, chosen, count, &mut rng)
    };
    let lineup = |choice: Vec<usize>| {
        let mut seats = [&everyone[..], &choice].concat();
        seats.sort_unstable();
        seats
    };
    choices.into_iter().map(lineup).collect()
}

fn binomial(all: usize, chosen: usize) -> u64 {
    (0..chosen).fold(1, |count, taken| count * (all - taken) as u64 / (taken as u64 + 1))
}

fn subsets(all: usize, chosen: usize) -> Vec<Vec<usize>> {
    if chosen == 0 {
        return vec![Vec::new()];
    }
    let ending_with = |last: usize| {
        subsets(last, chosen - 1).into_iter().map(move |first| [first, vec![last]].concat())
    };
    (0..all).flat_map(ending_with).collect()
}

/// Each seat goes to a bot that has sat least, and among those to one that has met the others least.
fn balanced(bots: usize, players: usize, count: usize, rng: &mut Rng) -> Vec<Vec<usize>> {
    let mut meetings = vec![vec![0u64; bots]; bots];
    let mut order: Vec<usize> = (0..bots).collect();
    let next = |_| {
        rng.shuffle(&mut order);
        let mut seated = Vec::new();
        for _ in 0..players {
            let wear = |&bot: &usize| {
                let met = seated.iter().map(|&other: &usize| meetings[bot][other].pow(2));
                (meetings[bot][bot], met.sum::<u64>())
            };
            let waiting = order.iter().copied().filter(|bot| !seated.contains(bot));
            seated.extend(waiting.min_by_key(wear));
        }
        for &bot in &seated {
            seated.iter().for_each(|&other| meetings[bot][other] += 1);
        }
        seated
    };
    (0..count).map(next).collect()
}

#[test]
fn bots_sit_equally_often_pairs_nearly_so_and_rounding_changes_nothing() {
    for bots in [2, 3, 4, 5, 7, 8, 13, 30, 100] {
        for players in [2, 3, 4, 6] {
            for blocks in [1, 999, 2_500, 1_000_000] {
                let all = lineups(bots, players, blocks);
                let case = format!("{bots} bots, {players} players, {blocks} blocks");
                let mut meetings = vec![vec![0; bots]; bots];
                for seats in &all {
                    assert_eq!(seats.len(), players);
                    seats.iter().for_each(|&a| seats.iter().for_each(|&b| meetings[a][b] += 1));
                }
                assert!((0..bots).all(|bot| meetings[bot][bot] == meetings[0][0]), "{case}");
                let pairs = || (0..bots).flat_map(|a| meetings[a][..a].to_vec());
                let (least, most) = (pairs().min().unwrap(), pairs().max().unwrap());
                assert!(most - least <= 5 + most / 10, "{case}: {least} to {most}");
                let has_met_most =
                    |met: &Vec<i32>| 2 * met.iter().filter(|&&n| n > 0).count() > bots;
                assert!(meetings.iter().all(has_met_most), "{case}");
                assert!(all == lineups(bots, players, blocks.next_multiple_of(all.len() as u64)));
            }
        }
    }
}
