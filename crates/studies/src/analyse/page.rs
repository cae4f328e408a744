//! The data from which the page of one game is drawn. Its sentences are those of the terminal.

use std::collections::HashMap;

use cardlab_engine::Spread;
use cardlab_report::page::game_page;
use cardlab_tournament::catalogue::{Decision, Frame, Sight};
use cardlab_tournament::formats::as_written;
use indexmap::IndexSet;
use serde_json::{Value, json};

use super::analysis::{Analysis, Valuation};
use super::subject::Subject;
use super::verdict::{Choice, NEGATIVE_LOSS, player, without_values};

impl Analysis {
    /// The game as an HTML page that needs no other file. There is none for a bot's losses, after
    /// `merge`, or for a game of more than 20,000 moves.
    pub fn page(&self) -> Option<String> {
        let subject = self.subject.as_deref().filter(|subject| subject.fits_a_page)?;
        Some(page(self, subject))
    }
}

fn page(analysis: &Analysis, subject: &Subject) -> String {
    let Subject { position, review, rules, .. } = subject;
    // Most spreads stay the same from one frame and viewer to the next.
    let mut spreads = IndexSet::new();
    let frames = review.frames().into_iter().map(|each| frame(each, &mut spreads));
    let mut frames: Vec<Value> = frames.collect();
    let valued: HashMap<_, _> =
        analysis.decisions.iter().map(|each| ((each.round, each.move_number), each)).collect();
    for decision in review.decisions() {
        let frame = &mut frames[decision.frame];
        match valued.get(&(decision.round, decision.number)) {
            Some(valuation) => {
                frame["verdict"] = valuation.verdict().into();
                frame["decision"] = values(valuation);
            }
            None => frame["verdict"] = unvalued(subject, &decision).into(),
        }
    }
    let players = (0..position.players()).map(|seat| player(seat, position.bot(seat)));
    let game = json!({
        "title": format!("{}, game {}", analysis.table.game, position.index),
        "rules": rules,
        "sign": analysis.table.goal().sign(),
        "rounds": (!analysis.table.ends_on_totals).then(|| analysis.table.rounds()),
        "isOver": review.totals().is_some(),
        "players": Vec::from_iter(players),
        "assumption": format!("{} {}", analysis.assumption(), analysis.warnings()),
        "negativeLoss": NEGATIVE_LOSS,
        "frames": frames,
        "spreads": Vec::from_iter(spreads),
    });
    game_page(&game)
}

fn frame(frame: Frame, spreads: &mut IndexSet<Spread>) -> Value {
    let Frame { round, phase, moves, to_act, totals, scores, events, sights } = frame;
    let sight = |sight| match sight {
        Sight::Text(text) => Value::from(text),
        Sight::Scene(scene) => scene.into_iter().map(|each| spreads.insert_full(each).0).collect(),
    };
    json!({
        "round": round,
        "phase": phase,
        "move": moves + 1,
        "toAct": to_act,
        "totals": totals,
        "scores": scores,
        "events": events,
        "sights": Vec::from_iter(sights.into_iter().map(sight)),
    })
}

fn unvalued(subject: &Subject, decision: &Decision) -> String {
    let Some(played) = decision.played else { return "The record stops here.".to_owned() };
    let words = subject.review.words(decision, played).particular;
    without_values(decision, subject.position.bot(decision.seat.index()), &words)
}

fn values(valuation: &Valuation) -> Value {
    let choice = |choice: Choice<'_>| json!({"action": choice.action, "words": choice.words, "cells": choice.cells(), "mark": choice.mark});
    let (heading, legend) = valuation.legend();
    json!({
        "value": as_written(valuation.value().estimate),
        "loss": as_written(valuation.cost()),
        "isMistake": valuation.is_mistake(),
        "heading": heading,
        "legend": legend,
        "choices": Vec::from_iter(valuation.choices().into_iter().map(choice)),
    })
}
