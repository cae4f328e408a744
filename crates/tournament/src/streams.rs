//! Games as lines of text: the records of `--record`, and the rows of `--rows`.

use std::fmt;
use std::io::Write;
use std::str::FromStr;

use cardlab_bots::{Outcome, Ticket};
use cardlab_engine::{InputError, PerSeat, Seat};
use serde_json::json;

use crate::manifest::words;
use crate::tally::{WIN, win_shares};
use crate::{Header, csv_bytes, guard_cell};

pub(crate) const RECORD_FORMAT: u64 = 1;

words! {
    /// What `--rows` has a row for, for each seat.
    Per, "kind of rows",
    /// Each game.
    Game = "game",
    /// Each round.
    Round = "round"
}

impl Per {
    /// The first line of the CSV.
    pub fn header(self) -> &'static str {
        match self {
            Self::Game => "table,block,index,seat,bot,score,win_share\n",
            Self::Round => "table,block,index,seat,bot,score,win_share,round,position,cards\n",
        }
    }
}

/// Which streams are wanted.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Streams {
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

/// Writes the games of one table. What they have in common is escaped once.
pub(crate) struct Encoder<'a> {
    streams: Streams,
    number: usize,
    header: &'a Header,
    opening: String,
    /// For each player: its name and its spec as JSON, and its name as a CSV cell.
    texts: Vec<[String; 3]>,
    /// A win share for each number of winners.
    shares: Vec<(i32, String)>,
}

impl<'a> Encoder<'a> {
    /// Also tells `outcome` what it must hold.
    pub fn new(streams: Streams, table: usize, header: &'a Header, outcome: &mut Outcome) -> Self {
        outcome.record = streams.records.then(Vec::new);
        outcome.cards = (streams.rows == Some(Per::Round)).then(Vec::new);
        let (number, game, seed) = (table + 1, json!(header.game), header.seed);
        let opening =
            format!(r#"{{"format":{RECORD_FORMAT},"game":{game},"seed":{seed},"table":{number}"#);
        let texts = (0..header.players()).map(|player| {
            let bot = header.bot(player as u8);
            [
                json!(bot.name).to_string(),
                json!({"spec": bot.spec, "version": bot.version}).to_string(),
                cell(&bot.name),
            ]
        });
        let shares = (1..=header.players() as i32)
            .map(|winners| (WIN as i32 / winners, format!("{:.6}", 1.0 / f64::from(winners))));
        Self { streams, number, header, opening, texts: texts.collect(), shares: shares.collect() }
    }

    pub fn record(
        &self,
        out: &mut Vec<u8>,
        block: u64,
        index: u64,
        ticket: &Ticket,
        outcome: &Outcome,
    ) {
        let Some(rounds) = &outcome.record else { return };
        let by_seat = |text: usize| {
            Commas(ticket.order.iter().map(move |&player| &self.texts[usize::from(player)][text]))
        };
        put!(
            out,
            r#"{},"block":{block},"index":{index},"bots":[{}],"specs":[{}],"rounds":["#,
            self.opening,
            by_seat(0),
            by_seat(1)
        );
        out.extend_from_slice(rounds);
        put!(out, "],\"scores\":[{}]}}\n", Commas(outcome.totals().iter()));
    }

    pub fn rows(
        &self,
        out: &mut Vec<u8>,
        block: u64,
        index: u64,
        ticket: &Ticket,
        outcome: &Outcome,
    ) {
        let players = self.header.players();
        let mut put_rows = |scores: &PerSeat<i32>, rest: &dyn Fn(&mut Vec<u8>, Seat)| {
            let shares = win_shares(scores, self.header.most_wins);
            for seat in Seat::all(players) {
                let bot = &self.texts[usize::from(ticket.order[seat])][2];
                let share = self
                    .shares
                    .iter()
                    .find(|share| share.0 == shares[seat])
                    .map_or("0.000000", |share| &share.1);
                put!(out, "{},{block},{index},{seat},{bot},{},{share}", self.number, scores[seat]);
                rest(out, seat);
                out.push(b'\n');
            }
        };
        match (self.streams.rows, &outcome.cards) {
            (None, _) => {}
            (Some(_), None) => put_rows(&outcome.totals(), &|_, _| {}),
            (Some(_), Some(cards)) => {
                for (number, round) in outcome.rounds.iter().enumerate() {
                    put_rows(&round.scores, &|out, seat| {
                        let (position, cards) = (
                            seat.distance_from(round.first, players),
                            &cards[number * players + seat.index()],
                        );
                        put!(out, ",{},{position},{}", number + 1, cell(cards));
                    });
                }
            }
        }
    }
}

/// `text` as one cell of a CSV.
fn cell(text: &str) -> String {
    let guarded = guard_cell(text);
    if !guarded.contains([',', '"', '\n', '\r']) {
        return guarded;
    }
    String::from_utf8_lossy(&csv_bytes([vec![guarded]])).trim_end_matches('\n').to_owned()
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
