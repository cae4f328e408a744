use cardlab_engine::beaver_gang::BeaverGang;
use cardlab_engine::{Game, LabelledSpec, split_list};
use proptest::prelude::*;

fn short(spec: &str) -> Result<String, String> {
    let settings = spec.parse().and_then(|spec| BeaverGang::INFO.settings(&spec, 4));
    settings.map(|settings| settings.short_spec()).map_err(|error| error.to_string())
}

#[test]
fn short_specs_resolve_aliases_sort_options_and_drop_defaults() {
    assert_eq!(short("beaver-gang:turn-limit=1k").unwrap(), "beaver-gang:turn-limit=1000");
    assert_eq!(short(" BiberBande : Rounds=4 ").unwrap(), "beaver-gang");
    assert_eq!(
        short("beaver-gang:turn_limit=050:knock=AFTER-LAP").unwrap(),
        "beaver-gang:knock=after-lap:turn-limit=50"
    );
    assert_eq!(
        short("rat-a-tat-cat:second-card=must-use").unwrap(),
        "beaver-gang:first-discard=number:specials=3/3/3"
    );
}

#[test]
fn errors_name_the_cause() {
    for (spec, cause) in [
        ("beaver-gang:round=2", "did you mean `rounds`?"),
        ("beaver-gang:rounds=2:ROUNDS=3", "given twice"),
        ("beaver-gang:turn-limit=1.000", "ambiguous"),
        ("beaver-gang:specials=9/7.000/5", "ambiguous"),
        ("beaver-gang:rounds=101", "from 1 to 100"),
        ("beaver-gang:specials=9/7", "3 whole numbers"),
        ("beaver-gang:first-starter=4", "seats 0 to 3"),
        ("beaver-gang:knock=afterlap", "did you mean `after-lap`?"),
        ("beaver-gang:rounds", "key=value"),
        ("beaver-gang:rounds=[2", "not closed"),
    ] {
        assert!(short(spec).unwrap_err().contains(cause), "{spec}: {:?}", short(spec));
    }
}

#[test]
fn labels_keep_their_case_and_brackets_keep_their_commas() {
    let entries = split_list("[A, b: =c] = MC:rollout=[heuristic:knock=8], Plain=random").unwrap();
    let entries: Vec<LabelledSpec> = entries.iter().map(|entry| entry.parse().unwrap()).collect();
    assert_eq!(entries[0].label.as_deref(), Some("A, b: =c"));
    assert_eq!(entries[0].spec.get("rollout"), Some("heuristic:knock=8"));
    assert_eq!(entries[1].to_string(), "Plain=random");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_is_refused_or_keeps_its_label(text in r"[aÄ1 :=,\[\]]{0,14}") {
        if let Ok(entry) = text.parse::<LabelledSpec>() {
            prop_assert_eq!(entry.to_string().parse::<LabelledSpec>().map(|again| again.label), Ok(entry.label));
        }
    }
}
