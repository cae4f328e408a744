//! All the ways in which an ending can go, and the best choices among them.

use cardlab_engine::catching_farmers::{CardSet, CatchingFarmers, View};

pub(super) const CARD_BITS: u32 = 5;
const JACKS_BITS: u32 = 4;
const PLAYS_SHIFT: u32 = 2 * JACKS_BITS;

#[derive(Clone, Debug)]
pub(super) struct Lines {
    /// What each set of Jacks scores in this round.
    points: [i64; 1 << JACKS_BITS],
    /// One number each, since sorting those is quickest. From the top: the index of each card in
    /// the order of play, up to the seat's last choice, and the Jacks that it takes with either card.
    lines: Vec<u64>,
}

#[inline(always)]
fn jacks(cards: u32) -> u32 {
    (cards & CardSet::JACKS.bits()) >> CardSet::JACKS.bits().trailing_zeros()
}

impl Lines {
    pub fn new(game: &CatchingFarmers, view: &View) -> Self {
        let sign = if view.is_minus() { -1 } else { 1 };
        let first_jack = CardSet::JACKS.bits().trailing_zeros();
        let points = std::array::from_fn(|jacks| {
            i64::from(sign * game.worth(CardSet::from_bits((jacks as u32) << first_jack)))
        });
        Self { points, lines: Vec::new() }
    }

    /// What the seat scores with the cards that it has `taken`.
    #[inline(always)]
    pub fn points(&self, taken: u32) -> i64 {
        self.points[jacks(taken) as usize]
    }

    /// Adds a line. Its `plays` may stop short once the seat can take no Jack.
    #[inline(always)]
    pub fn push(&mut self, plays: u64, taken: [u32; 2]) {
        let either = jacks(taken[0]) << JACKS_BITS | jacks(taken[1]);
        self.lines.push(plays << PLAYS_SHIFT | u64::from(either));
    }

    /// Uses the lines up, and returns the points of the best choices for the seat with `hand`.
    pub fn best(&mut self, hand: CardSet) -> i64 {
        self.lines.sort_unstable();
        let best = if self.lines.is_empty() { 0 } else { self.value(&self.lines, hand) };
        self.lines.clear();
        best
    }

    /// Sorted `lines` first differ in one card. The seat chooses its own, and meets all of another's.
    fn value(&self, lines: &[u64], hand: CardSet) -> i64 {
        let score = |line: u64| self.points[(line % (1 << JACKS_BITS)) as usize];
        let differences = (lines[0] ^ lines[lines.len() - 1]) >> PLAYS_SHIFT;
        let Some(highest) = differences.checked_ilog2() else {
            let one: i64 = lines.iter().map(|line| score(line >> JACKS_BITS)).sum();
            return one.max(lines.iter().map(|&line| score(line)).sum());
        };
        let shift = PLAYS_SHIFT + highest - highest % CARD_BITS;
        let card = CardSet::from_bits(1 << ((lines[0] >> shift) % (1 << CARD_BITS)));
        let values = lines.chunk_by(|a, b| a >> shift == b >> shift).map(|group| match group {
            &[line] => score(line).max(score(line >> JACKS_BITS)),
            _ => self.value(group, hand),
        });
        if (card & hand).is_empty() { values.sum() } else { values.fold(i64::MIN, i64::max) }
    }
}
