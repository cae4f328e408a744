//! Games as lines of text: the records of `--record`, and the rows of `--rows`.

use std::fmt;
use std::io::Write;

use cardlab_bots::{MoveOutcome, Outcome, Ticket};
use cardlab_engine::{PerSeat, Seat, WIN, win_shares};
use serde_json::json;

use super::Header;
use super::csv::text_cell;
use crate::settings::Per;

pub(super) const RECORD_FORMAT: u64 = 1;

/// The first line of the CSV of `--rows`.
pub fn rows_header(per: Per) -> &'static str {
    match per {
        Per::Game => "table,block,index,seat,bot,score,win_share\n",
        Per::Round => "table,block,index,seat,bot,score,win_share,round,position,cards\n",
        Per::Move => "table,block,index,round,move,seat,bot,action,choices,score\n",
    }
}

/// The text of some games.
#[derive(Default)]
pub struct Lines {
    pub records: Vec<u8>,
    pub rows: Vec<u8>,
}

/// Which streams are wanted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Streams {
    pub records: bool,
    pub rows: Option<Per>,
}

impl Streams {
    pub fn any(self) -> bool {
        self.records || self.rows.is_some()
    }
}

/// Writes to memory, which cannot fail.
macro_rules! put {
    ($out:expr, $($text:tt)+) => {
        write!($out, $($text)+).expect("memory takes the text")
    };
}

/// What is written of one player, escaped once.
struct Names {
    json: String,
    spec_json: String,
    cell: String,
}

/// Writes the games of one table.
pub struct Encoder<'a> {
    streams: Streams,
    number: usize,
    header: &'a Header,
    opening: String,
    players: Vec<Names>,
    /// Each share of a win that a seat can have, in units and as text.
    shares: Vec<(i32, String)>,
}

impl<'a> Encoder<'a> {
    /// Also tells `outcome` what it must hold.
    pub fn new(streams: Streams, table: usize, header: &'a Header, outcome: &mut Outcome) -> Self {
        outcome.record = streams.records.then(Vec::new);
        outcome.cards = (streams.rows == Some(Per::Round)).then(Vec::new);
        outcome.moves = (streams.rows == Some(Per::Move)).then(Vec::new);
        let number = table + 1;
        let game = json!(header.game);
        let checksum = header.rules_checksum.as_ref();
        let game = checksum.map_or(game.to_string(), |checksum| {
            format!(r#"{game},"rules_checksum":"{checksum}""#)
        });
        let seed = header.seed;
        let opening =
            format!(r#"{{"format":{RECORD_FORMAT},"game":{game},"seed":{seed},"table":{number}"#);
        let names = |player| {
            let bot = header.bot(player);
            Names {
                json: json!(bot.name).to_string(),
                spec_json: json!({"spec": bot.spec, "version": bot.version}).to_string(),
                cell: text_cell(&bot.name),
            }
        };
        let share = |winners| (WIN / winners, format!("{:.6}", 1.0 / f64::from(winners)));
        Self {
            streams,
            number,
            header,
            opening,
            players: (0..header.players()).map(names).collect(),
            shares: (1..=header.players() as i32).map(share).collect(),
        }
    }

    /// Adds the game with the number `index` to `lines`.
    pub fn add(&self, lines: &mut Lines, index: u64, ticket: &Ticket, outcome: &Outcome) {
        self.record(&mut lines.records, index, ticket, outcome);
        match self.streams.rows {
            Some(Per::Move) => self.moves(&mut lines.rows, index, ticket, outcome),
            Some(_) => self.rows(&mut lines.rows, index, ticket, outcome),
            None => {}
        }
    }

    fn moves(&self, out: &mut Vec<u8>, index: u64, ticket: &Ticket, outcome: &Outcome) {
        let block = index / self.header.block_size();
        let mut moves = outcome.moves.iter().flatten();
        for (round, played) in (1..).zip(&outcome.rounds) {
            let start = format!("{},{block},{index},{round}", self.number);
            for (number, each) in (1..=played.moves).zip(&mut moves) {
                let MoveOutcome { seat, action, choices } = each;
                let bot = &self.players[usize::from(ticket.order[*seat])].cell;
                let action = text_cell(action);
                let score = played.scores[*seat];
                put!(out, "{start},{number},{seat},{bot},{action},{choices},{score}\n");
            }
        }
    }

    fn record(&self, out: &mut Vec<u8>, index: u64, ticket: &Ticket, outcome: &Outcome) {
        let Some(rounds) = &outcome.record else { return };
        let block = index / self.header.block_size();
        let seated = ticket.order.iter().map(|&player| &self.players[usize::from(player)]);
        let bots = Commas(seated.clone().map(|names| &names.json));
        let specs = Commas(seated.map(|names| &names.spec_json));
        put!(out, r#"{},"block":{block},"index":{index}"#, self.opening);
        put!(out, r#","bots":[{bots}],"specs":[{specs}],"rounds":["#);
        out.extend_from_slice(rounds);
        put!(out, "],\"scores\":[{}]}}\n", Commas(outcome.totals().iter()));
    }

    fn rows(&self, out: &mut Vec<u8>, index: u64, ticket: &Ticket, outcome: &Outcome) {
        let players = self.header.players();
        let block = index / self.header.block_size();
        let mut put_rows = |scores: &PerSeat<i32>, rest: &dyn Fn(&mut Vec<u8>, Seat)| {
            let shares = win_shares(scores, self.header.goal());
            for seat in Seat::all(players) {
                let bot = &self.players[usize::from(ticket.order[seat])].cell;
                let share = self.shares.iter().find(|(units, _)| *units == shares[seat]);
                let share = share.map_or("0.000000", |(_, text)| text);
                put!(out, "{},{block},{index},{seat},{bot},{},{share}", self.number, scores[seat]);
                rest(out, seat);
                out.push(b'\n');
            }
        };
        let Some(cards) = &outcome.cards else { return put_rows(&outcome.totals(), &|_, _| {}) };
        for (number, round) in outcome.rounds.iter().enumerate() {
            put_rows(&round.scores, &|out, seat| {
                let position = seat.distance_from(round.first, players);
                let cards = text_cell(&cards[number * players + seat.index()]);
                put!(out, ",{},{position},{cards}", number + 1);
            });
        }
    }
}

struct Commas<I>(I);

impl<I: Iterator<Item: fmt::Display> + Clone> fmt::Display for Commas<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .clone()
            .enumerate()
            .try_for_each(|(at, item)| write!(f, "{}{item}", if at > 0 { "," } else { "" }))
    }
}
