//! Bounds that the blocks cannot support are empty, with a note.

use cardlab::{Compare, Interval, Registry, Run};

use crate::support::{Desk, rows};

fn misses(interval: Interval, truth: f64) -> u32 {
    interval.bounds.is_some_and(|(low, high)| truth < low || high < truth).into()
}

#[test]
fn a_rare_difference_is_not_taken_for_none() {
    let game = "beaver-gang:turn-limit=6";
    let line =
        format!("compare heuristic:knock=1 heuristic:knock=0 --game {game} --field heuristic");
    let ended = Desk::new().run(&format!("{line} --games 200 --out -"));
    let row = &rows(&ended.out)[0];
    assert_eq!([&row["score_difference_low"], &row["score_difference_high"]], ["", ""]);
    assert!(ended.err.contains("too few blocks differ"), "{ended:?}");

    let registry = Registry::new();
    let compare = Compare::new(game, "heuristic:knock=2", "heuristic:knock=0", ["heuristic"]);
    let truth = compare.clone().games(200_000).seed(1000).play(&registry).unwrap();
    for games in [200, 2000] {
        let mut missed = [0; 2];
        for seed in 0..150 {
            let found = compare.clone().games(games).seed(seed).play(&registry).unwrap();
            missed[0] += misses(found.score_difference, truth.score_difference.estimate);
            missed[1] += misses(found.win_rate_difference, truth.win_rate_difference.estimate);
        }
        assert!(missed.iter().all(|&count| count <= 12), "{games}: {missed:?}");
    }
}

#[test]
fn two_equal_blocks_are_no_interval() {
    let run = Run::new("beaver-gang", ["random", "heuristic"]).games(4).threads(1);
    let scores = (0..300)
        .map(|seed| run.clone().seed(seed).play(&Registry::new()).unwrap().rows()[0].mean_score);
    let bounds: Vec<_> = scores.map(|score| score.bounds).collect();
    assert!(bounds.contains(&None));
    assert!(bounds.iter().flatten().all(|(low, high)| low < high));
}

#[test]
fn bots_that_seldom_play_apart_get_no_narrow_interval() {
    let run = Run::new("beaver-gang:turn-limit=6", ["heuristic:knock=1", "heuristic:knock=0"]);
    let registry = Registry::new();
    let rate = |run: Run| {
        let rows = run.play(&registry).unwrap().rows();
        rows.into_iter().find(|row| row.bot == "heuristic:knock=1").unwrap().win_rate
    };
    let truth = rate(run.clone().games(400_000).seed(1000)).estimate;
    let missed: u32 =
        (0..150).map(|seed| misses(rate(run.clone().games(2000).seed(seed)), truth)).sum();
    assert!(missed <= 12, "{missed}");
}
