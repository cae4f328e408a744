//! The data from which the page of one game is drawn.

use cardlab_engine::{Spread, one_line};
use cardlab_report::page::game_page;
use cardlab_tournament::catalogue::{Frame, Sight};
use cardlab_tournament::formats::as_written;
use cardlab_tournament::stats::Interval;
use indexmap::IndexSet;
use serde_json::{Value, json};

use super::analysis::{Analysis, Valuation};
use super::subject::Subject;

impl Analysis {
    /// The game as an HTML page that needs no other file. There is none for a bot's losses, after
    /// `merge`, or for a game of more than 20,000 moves.
    pub fn page(&self) -> Option<String> {
        let subject = self.subject.as_deref().filter(|subject| subject.fits_a_page)?;
        Some(page(self, subject))
    }
}

fn page(analysis: &Analysis, subject: &Subject) -> String {
    let Subject { position, review, .. } = subject;
    // Most spreads stay the same from one frame and viewer to the next.
    let mut spreads = IndexSet::new();
    let frames = review.frames().into_iter().map(|each| frame(each, &mut spreads));
    let frames: Vec<Value> = frames.collect();
    let game = json!({
        "title": format!("{}, game {}", analysis.table.game, position.index),
        "sign": analysis.table.goal().sign(),
        "rounds": (!analysis.table.ends_on_totals).then(|| analysis.table.rounds()),
    "lastRound": review.totals().and(frames.last()).map(|last| &last["round"]),
        "bots": Vec::from_iter((0..position.players()).map(|seat| one_line(position.bot(seat)))),
        "assumption": analysis.assumption(),
        "decisions": Vec::from_iter(analysis.decisions.iter().map(decision)),
        "frames": frames,
        "spreads": Vec::from_iter(spreads),
    });
    game_page(&game)
}

fn frame(frame: Frame, spreads: &mut IndexSet<Spread>) -> Value {
    let Frame { round, moves, to_act, totals, events, sights } = frame;
    let sight = |sight| match sight {
        Sight::Text(text) => Value::from(text),
        Sight::Scene(scene) => scene.into_iter().map(|each| spreads.insert_full(each).0).collect(),
    };
    json!({
        "round": round,
        "move": moves + 1,
        "toAct": to_act,
        "totals": totals,
        "events": events,
        "sights": Vec::from_iter(sights.into_iter().map(sight)),
    })
}

fn decision(decision: &Valuation) -> Value {
    let interval = |value: &Interval| {
        let value = value.map(as_written);
        json!({"estimate": value.estimate, "bounds": value.bounds})
    };
    let values = decision.values.iter().map(|(action, value)| (action, interval(value)));
    json!({
        "round": decision.round,
        "move": decision.move_number,
        "seat": decision.seat,
        "values": Vec::from_iter(values),
        "played": decision.played,
        "better": decision.better,
        "loss": decision.loss.as_ref().map(interval),
        "isMistake": decision.is_mistake(),
    })
}
