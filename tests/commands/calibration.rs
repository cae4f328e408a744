//! The values of `analyse`, against the cards that were really there.

use cardlab::beaver_gang::{BeaverGang, State};
use cardlab::catching_farmers::CatchingFarmers;
use cardlab::golf::Golf;
use cardlab::{Actions, Analyse, Game, GameRecord, Registry, Rng, Seat, Valuation, lead};
use serde_json::Value;

use crate::support::{Desk, number, records, rows};

/// A round's last choice, with its values and with what each action truly leads to.
struct Checked {
    valuation: Valuation,
    truths: Vec<(String, f64)>,
}

impl Checked {
    fn truth(&self, action: &Option<String>) -> f64 {
        self.truths.iter().find(|(own, _)| Some(own) == action.as_ref()).unwrap().1
    }

    fn error(&self) -> f64 {
        let Valuation { values, played, .. } = &self.valuation;
        let value = values.iter().find(|(action, _)| Some(action) == played.as_ref()).unwrap();
        value.1.estimate - self.truth(played)
    }
}

/// A game whose replayed states can be given fresh chance: they hold none of their own.
trait Rechanced: Game {
    fn rechanced(&self, state: &Self::State, _seed: u64) -> Self::State {
        *state
    }
}

impl Rechanced for CatchingFarmers {}

impl Rechanced for Golf {}

impl Rechanced for BeaverGang {
    fn rechanced(&self, state: &State, seed: u64) -> State {
        let view = self.view(state, self.to_act(state).unwrap());
        let displays: Vec<_> = Seat::all(self.players()).map(|seat| state.display(seat)).collect();
        State::from_view(self, &view, &displays, state.held(), Rng::new(seed)).unwrap()
    }
}

/// The mean lead of the seat to act with the true cards, if the moves after `action` are forced.
fn true_lead<G: Rechanced>(
    game: &G,
    state: &G::State,
    action: G::Action,
    seed: u64,
) -> Option<f64> {
    let seat = game.to_act(state)?;
    let mut sum = 0.0;
    for draw in 0..8 {
        let mut state = game.rechanced(state, 8 * seed + draw);
        game.play_unchecked(&mut state, action, |_| {});
        while game.to_act(&state).is_some() {
            let legal = Some(game.legal(&state)).filter(|legal| legal.len() == 1)?;
            game.play_unchecked(&mut state, legal.get(0), |_| {});
        }
        sum += lead::<G>(&game.scores(&state), seat);
    }
    Some(sum / 8.0)
}

/// Values the last choice of each round of a run, if all of its actions settle the round.
fn last_choices<G: Rechanced>(run: &str, has_names: bool, samples: u64) -> Vec<Checked> {
    let desk = Desk::new();
    let registry = Registry::new();
    // While one is there, the analyses share its network.
    let _net = registry.bot(&G::from_spec(G::INFO.name, 4).unwrap(), "net");
    let mut checked = Vec::new();
    for mut json in records(&desk.ok(&format!("run {run} --deals independent --record -"))) {
        let record = GameRecord::parse(json.to_string().as_bytes()).unwrap();
        let game = G::from_spec(&record.game, record.bots.len()).unwrap();
        let mut rounds = vec![Vec::new(); game.rounds()];
        record.replay::<G>(|step| rounds[step.round].push(*step.state)).unwrap();
        if !has_names {
            json.as_object_mut().unwrap().retain(|key, _| key != "bots" && key != "specs");
            json["players"] = Value::from(record.bots.len());
        }
        desk.write("game.json", json.to_string());

        for (round, states) in (1..).zip(rounds) {
            let place = states.iter().rposition(|state| game.legal(state).len() > 1).unwrap();
            let truth = |action: G::Action| {
                Some((action.to_string(), true_lead(&game, &states[place], action, record.index)?))
            };
            let Some(truths) = game.legal(&states[place]).iter().map(truth).collect() else {
                continue;
            };
            let analyse =
                Analyse::new(desk.path("game.json")).round(round).move_number(place as u64 + 1);
            let analyse = analyse.adviser("memory").samples(samples).seed(record.index).threads(1);
            checked.push(Checked {
                valuation: analyse.play(&registry).unwrap().decisions.remove(0),
                truths,
            });
        }
    }
    checked
}

#[track_caller]
fn assert_unbiased(case: &str, checked: &[Checked]) {
    let bias = checked.iter().map(Checked::error).sum::<f64>() / checked.len() as f64;
    println!("{case}: a bias of {bias:+.2} in {} moves", checked.len());
    assert!(checked.len() >= 100 && bias.abs() < 1.0, "{case}: {bias} in {}", checked.len());
}

fn assert_all_unbiased<G: Rechanced>(game: &str, size: &str, bots: &[&str]) {
    for bot in bots {
        // A search bot is read like a player without a name.
        let namings = [(true, !bot.contains(':')), (false, *bot != "random")];
        for (has_names, _) in namings.into_iter().filter(|(_, is_tried)| *is_tried) {
            let run = format!("--game {game} --bots {bot} {size}");
            let checked = last_choices::<G>(&run, has_names, 8);
            assert_unbiased(&format!("{run}, names: {has_names}"), &checked);
        }
    }
}

const SIMPLE_BOTS: [&str; 4] = ["random", "heuristic", "memory", "net"];
const SEARCH_BOTS: [&str; 3] = ["mc:samples=64", "ismcts:iterations=100", "expert:samples=64"];

#[test]
fn the_last_move_of_beaver_gang_is_valued_without_bias() {
    assert_all_unbiased::<BeaverGang>("beaver-gang", "--players 2 --games 300", &SIMPLE_BOTS);
}

#[test]
fn the_last_move_among_search_bots_is_valued_without_bias() {
    assert_all_unbiased::<BeaverGang>("beaver-gang", "--players 2 --games 300", &SEARCH_BOTS);
}

#[test]
fn the_last_choices_of_the_other_games_are_valued_without_bias() {
    assert_all_unbiased::<CatchingFarmers>(
        "catching-farmers",
        "--players 4 --games 24",
        &SIMPLE_BOTS,
    );
    assert_all_unbiased::<Golf>(
        "golf:ending=last-lap:discard=flip",
        "--players 2 --games 100",
        &["memory"],
    );
}

#[test]
fn mistakes_truly_lose_at_least_half_of_what_is_claimed() {
    for has_names in [true, false] {
        let run = "--game beaver-gang --bots memory --players 4 --games 100";
        let checked = last_choices::<BeaverGang>(run, has_names, 48);
        assert_unbiased(run, &checked);
        let mut claimed = 0.0;
        let mut lost = 0.0;
        for each in &checked {
            let Valuation { loss, better, played, .. } = &each.valuation;
            if let Some(loss) = loss.filter(|loss| loss.bounds.is_some_and(|(low, _)| low > 0.0)) {
                claimed += loss.estimate;
                lost += each.truth(better) - each.truth(played);
            }
        }
        println!("{run}, names: {has_names}: {lost:.1} of {claimed:.1} points");
        assert!(claimed > 10.0 && lost >= claimed / 2.0, "{run}: {lost} of {claimed}");
    }
}

#[test]
fn an_early_knocker_is_taken_to_hold_low_cards() {
    let desk = Desk::new().with("tests/fixtures/faults");
    for adviser in ["net", "memory"] {
        let values = rows(
            &desk.ok(&format!("analyse exchange-after-knock.json --adviser {adviser} --out -")),
        );
        let value = |action: &str| {
            number(values.iter().find(|row| row["action"] == action).unwrap(), "value")
        };
        // To give a 3 for a card of the knocker's changes the lead by twice their difference.
        let card = 3.0 + (value("discard") - value("exchange:3:0:0")) / 2.0;
        assert!(
            values[0]["action"].starts_with("exchange") && (2.0..3.5).contains(&card),
            "{values:?}"
        );
    }
}
