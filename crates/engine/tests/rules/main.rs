//! The rules: positions worked out by hand, chance, specs, and the conformance suite.

mod beaver_gang;
mod catching_farmers;
mod chance;
mod golf;
mod specs;

use cardlab_engine::beaver_gang::BeaverGang;
use cardlab_engine::catching_farmers::CatchingFarmers;
use cardlab_engine::{Game, conformance};

#[test]
fn catching_farmers_conforms() {
    for spec in ["catching-farmers", "bauernfangen:rounds=2:jacks=1000/0/7/1000:first-dealer=3"] {
        for players in 4..=5 {
            conformance::check(&CatchingFarmers::from_spec(spec, players).unwrap(), 30).unwrap();
        }
    }
}

#[test]
fn beaver_gang_conforms() {
    let specs = [
        "beaver-gang",
        "rat-a-tat-cat",
        "beaver-gang:specials=0/0/0:knock=after-lap",
        "beaver-gang:specials=9/9/9:turn-limit=1:first-starter=1:rounds=1",
    ];
    for spec in specs {
        for players in 2..=6 {
            conformance::check(&BeaverGang::from_spec(spec, players).unwrap(), 30).unwrap();
        }
    }
}
