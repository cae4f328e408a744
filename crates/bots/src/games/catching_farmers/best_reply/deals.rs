//! Lists the deals that are left when each seat can hold only some hands.

use cardlab_engine::catching_farmers::CardSet;
use cardlab_engine::{PerSeat, Seat};

/// Scratch space, which is kept between calls.
pub(super) struct Deals {
    /// Each seat that is dealt to, with the hands that it can hold.
    lists: Vec<(Seat, Vec<CardSet>)>,
    /// A bit for every set of cards: whether the last of those seats can hold it.
    is_listed: Vec<u64>,
}

impl Deals {
    /// For all seats but `seat`.
    pub fn new(seat: Seat, players: usize) -> Self {
        let lists = (1..players).map(|steps| (seat.ahead(steps, players), Vec::new())).collect();
        Self { lists, is_listed: vec![0; (1 << 20) / 64] }
    }

    /// Calls `visit` for each way in which the seats can hold `unseen`, with their hands filled
    /// into `hands`. All hands that `list` gives must be of one size.
    pub fn for_each<'a>(
        &mut self,
        list: impl Fn(Seat) -> &'a [CardSet],
        unseen: CardSet,
        mut hands: PerSeat<CardSet>,
        mut visit: impl FnMut(&PerSeat<CardSet>),
    ) {
        for (seat, possible) in &mut self.lists {
            // This is `retain` without its branch, which could not be predicted.
            list(*seat).clone_into(possible);
            let mut count = 0;
            for &hand in list(*seat) {
                possible[count] = hand;
                count += usize::from((hand - unseen).is_empty());
            }
            possible.truncate(count);
        }
        // The longest list is looked up, and never walked.
        self.lists.sort_unstable_by_key(|(_, possible)| possible.len());
        self.toggle_last_list();
        self.deal(&self.lists, unseen, &mut hands, &mut visit);
        self.toggle_last_list();
    }

    fn toggle_last_list(&mut self) {
        for hand in &self.lists[self.lists.len() - 1].1 {
            self.is_listed[hand.bits() as usize / 64] ^= 1 << (hand.bits() % 64);
        }
    }

    fn deal(
        &self,
        lists: &[(Seat, Vec<CardSet>)],
        unseen: CardSet,
        hands: &mut PerSeat<CardSet>,
        visit: &mut impl FnMut(&PerSeat<CardSet>),
    ) {
        let (seat, possible) = &lists[0];
        if let [_, (last, _)] = lists {
            for &hand in possible {
                // If the hand has a card that is gone, this is too many cards to be listed.
                let rest = unseen.bits() ^ hand.bits();
                if self.is_listed[rest as usize / 64] >> (rest % 64) & 1 == 1 {
                    hands[*seat] = hand;
                    hands[*last] = CardSet::from_bits(rest);
                    visit(hands);
                }
            }
        } else {
            for &hand in possible.iter().filter(|&&hand| (hand - unseen).is_empty()) {
                hands[*seat] = hand;
                self.deal(&lists[1..], unseen - hand, hands, visit);
            }
        }
    }
}
