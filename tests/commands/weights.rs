//! `net` and its files.

use cardlab::{Registry, Train};

use crate::support::{Desk, after, number, repository, rows};

fn shipped(game: &str) -> Vec<u8> {
    std::fs::read(repository().join(format!("crates/learning/weights/{game}.safetensors"))).unwrap()
}

/// `bytes` with a piece of their header changed for one as long.
fn relabelled(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    [&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat()
}

#[test]
fn bad_weights_are_refused_before_any_game() {
    let desk = Desk::new();
    let good = shipped("beaver-gang");
    let half_nan = [0x00, 0x7e];
    let files = [
        (good[..good.len() - 1].to_vec(), "cut off"),
        (good[..100].to_vec(), "cut off"),
        (Vec::new(), "cut off"),
        (b"game,players\n".to_vec(), "no safetensors file"),
        (shipped("catching-farmers"), "is for catching-farmers"),
        (relabelled(&good, r#"layout\":1"#, r#"layout\":7"#), "layout 7"),
        (relabelled(&good, r#"format\":1"#, r#"format\":7"#), "format 7"),
        (relabelled(&good, "cardlab", "someone"), "no such file of cardlab's"),
        (relabelled(&good, "\"first\"", "\"other\""), "`first` is missing"),
        ([&good[..good.len() - 2], &half_nan].concat(), "NaN"),
        (
            [&good[..good.len() - 200], &[0x00, 0x60], &good[good.len() - 198..]].concat(),
            "reach only",
        ),
    ];
    let refused = |cause| {
        desk.run("run --game beaver-gang --bots net:weights=[Bad],mc").fails(2, &["Bad", cause]);
        desk.run("train --game beaver-gang --from Bad --out new").fails(2, &["Bad", cause]);
    };
    for (bytes, cause) in files {
        desk.write("Bad", bytes);
        refused(cause);
    }
    std::fs::File::create(desk.path("Bad")).unwrap().set_len(65 << 20).unwrap();
    refused("limit of 64 MiB");
    assert_eq!(desk.files(), ["Bad"]);
}

#[test]
fn a_stretch_of_zeros_is_noticed_in_weights_and_in_a_checkpoint() {
    let desk = Desk::new();
    let spoil = |name: &str| {
        let mut bytes = std::fs::read(desk.path(name)).unwrap();
        bytes[400_000..404_096].iter_mut().for_each(|byte| *byte = u8::from(*byte == 0));
        desk.write(name, bytes);
    };
    desk.ok("train --game beaver-gang --steps 1 --out own");
    spoil("own");
    desk.run("run --game beaver-gang --bots net:weights=[own],random")
        .fails(2, &["checksum is wrong"]);

    let train = Train::new("beaver-gang").steps(100_000).out(desk.path("long"));
    train.watch(&Registry::new(), &mut after(1)).unwrap_err();
    spoil("long.checkpoint");
    desk.run("train --game beaver-gang --steps 100k --out long --resume")
        .fails(2, &["checksum is wrong"]);
}

#[test]
fn no_output_writes_over_weights_that_play() {
    let desk = Desk::new();
    desk.write("a.part", shipped("beaver-gang"));
    for study in ["run --players 4 --bots", "train --steps 1 --field", "exploit --steps 1 --bot"] {
        let line = format!("{study} net:weights=[a.part] --game beaver-gang --out a");
        desk.run(&line).fails(2, &["would be lost"]);
    }
    assert!(std::fs::read(desk.path("a.part")).unwrap() == shipped("beaver-gang"));
}

#[test]
fn the_version_has_the_checksum_of_the_file() {
    let desk = Desk::new();
    desk.write("copy", shipped("beaver-gang"));
    let played =
        rows(&desk.ok("run --game beaver-gang --bots net,net:weights=[copy] --games 200 --out -"));
    let version = format!("1-{:08x}", crc32fast::hash(&shipped("beaver-gang")));
    assert!(played.len() == 2 && played.iter().all(|row| row["bot_version"] == version));
    assert!(played.iter().all(|row| number(row, "win_rate") == 0.5));
}

#[test]
fn net_beats_memory_at_every_table() {
    let desk = Desk::new();
    for (game, counts) in
        [("catching-farmers", 4..=5), ("beaver-gang", 2..=6), ("rat-a-tat-cat", 2..=6)]
    {
        for players in counts {
            let run =
                format!("run --game {game} --bots net,memory --players {players} --games 6000");
            let played = rows(&desk.ok(&format!("{run} --out -")));
            assert_eq!(played[0]["bot"], "net", "{run}");
            assert!(number(&played[0], "win_rate_low") > 1.0 / f64::from(players), "{run}");
        }
    }
}

#[test]
fn the_large_weights_beat_net_and_only_two_games_have_them() {
    let desk = Desk::new();
    let run = "run --bots net:weights=large,net --players 4 --out -";
    let played = rows(&desk.ok(&format!("{run} --game beaver-gang --games 8000")));
    let large = played.iter().find(|row| row["seats"] == "1").unwrap();
    assert!(number(large, "win_rate_low") > 0.25 && !large.contains_key("caveat"), "{large:?}");
    desk.ok("train --game catching-farmers --from large --steps 1 --out mine");
    desk.run(&format!("{run} --game golf")).fails(2, &["no large weights are shipped"]);
}
