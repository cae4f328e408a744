//! Draws uniformly among all assignments of copies to ids that fit a seat's knowledge.
//!
//! Ids with the same possibilities form a class. Dynamic programming counts the ways to fill the
//! classes from each copy on, and a draw follows those counts.

use cardlab_engine::Rng;

use super::knowledge::Id;
use super::matching::assign;
use crate::bits::Bits;
use crate::definition::{Card, Definition};

/// Past so many counts, a Markov chain takes their place.
const MAX_COUNTS: usize = 1 << 21;
/// The steps of that chain for each id.
const STEPS_AN_ID: usize = 40;

#[derive(Clone)]
struct Class {
    may: Bits,
    ids: Vec<Id>,
}

/// Classes that share no possibility with any others.
#[derive(Clone)]
struct Component {
    /// The largest comes last. What it holds follows from the others, so it is not counted.
    classes: Vec<Class>,
    copies: Vec<u8>,
    method: Method,
}

#[derive(Clone)]
enum Method {
    /// For each copy, and each way in which the classes can be partly full, the ways to go on.
    Counts { strides: Vec<usize>, states: usize, ways: Vec<f64> },
    /// It starts at these ids, each with its copy and its possibilities.
    Chain(Vec<(Id, u8, Bits)>),
}

#[derive(Clone)]
pub struct Distribution {
    /// The card of each id that has only one possibility.
    certain: Vec<Card>,
    components: Vec<Component>,
}

/// Takes the copy of each id that has only one from the others. Returns those that still have more.
fn eliminate(may: &mut [Bits]) -> Vec<Id> {
    let mut open = Vec::from_iter(0..may.len() as Id);
    loop {
        let mut settled = Bits::default();
        open.retain(|&id| {
            let is_open = may[usize::from(id)].len() > 1;
            settled |= if is_open { Bits::default() } else { may[usize::from(id)] };
            is_open
        });
        if settled.is_empty() {
            return open;
        }
        open.iter().for_each(|&id| may[usize::from(id)] -= settled);
    }
}

impl Distribution {
    pub fn new(definition: &Definition, may: &[Bits]) -> Self {
        let mut may = may.to_vec();
        let mut classes: Vec<Class> = Vec::new();
        for id in eliminate(&mut may) {
            let may = may[usize::from(id)];
            match classes.iter_mut().find(|class| class.may == may) {
                Some(class) => class.ids.push(id),
                None => classes.push(Class { may, ids: vec![id] }),
            }
        }
        let first_card = |may: &Bits| definition.pack[usize::from(may.iter().next().unwrap_or(0))];
        let certain = Vec::from_iter(may.iter().map(first_card));

        let mut components = Vec::new();
        while let Some(first) = classes.pop() {
            let mut copies = first.may;
            let mut joined = vec![first];
            while let Some(index) = classes.iter().position(|class| class.may.meets(copies)) {
                copies |= classes[index].may;
                joined.push(classes.remove(index));
            }
            joined.sort_by_key(|class| class.ids.len());
            let copies = Vec::from_iter(copies.iter());
            let method = count(&joined, &copies)
                .unwrap_or_else(|| start_chain(definition, &may, &certain, &copies));
            components.push(Component { classes: joined, copies, method });
        }
        Self { certain, components }
    }

    /// The card of each id.
    pub fn draw(&self, definition: &Definition, rng: &mut Rng) -> [Card; 256] {
        let mut cards = [0; 256];
        cards[..self.certain.len()].copy_from_slice(&self.certain);
        for component in &self.components {
            component
                .draw(rng, |id, copy| cards[usize::from(id)] = definition.pack[usize::from(copy)]);
        }
        cards
    }
}

fn count(classes: &[Class], copies: &[u8]) -> Option<Method> {
    let (largest, counted) = classes.split_last()?;
    let mut strides = Vec::new();
    let mut states = 1;
    for class in counted {
        strides.push(states);
        states = Some(states * (class.ids.len() + 1))
            .filter(|states| states * copies.len() <= MAX_COUNTS)?;
    }
    let mut ways = vec![0.0; states * (copies.len() + 1)];
    *ways.last_mut()? = 1.0;
    for (index, &copy) in copies.iter().enumerate().rev() {
        let (now, next) = ways[index * states..].split_at_mut(states);
        if largest.may.contains(copy) {
            now.copy_from_slice(&next[..states]);
        }
        for (class, &stride) in
            counted.iter().zip(&strides).filter(|(class, _)| class.may.contains(copy))
        {
            let period = stride * (class.ids.len() + 1);
            for (now, next) in now.chunks_mut(period).zip(next.chunks(period)) {
                now.iter_mut().zip(&next[stride..]).for_each(|(ways, more)| *ways += more);
            }
        }
    }
    Some(Method::Counts { strides, states, ways })
}

fn start_chain(definition: &Definition, may: &[Bits], cards: &[Card], copies: &[u8]) -> Method {
    let holders =
        assign(definition, may, cards, Bits::ALL).expect("the truth is among the possibilities");
    let link = |&copy: &u8| {
        let id = holders[usize::from(copy)];
        (id, copy, may[usize::from(id)])
    };
    Method::Chain(copies.iter().map(link).collect())
}

impl Component {
    fn draw(&self, rng: &mut Rng, mut give: impl FnMut(Id, u8)) {
        match &self.method {
            Method::Counts { strides, states, ways } => {
                // Each class fills a stretch of this, and is then shuffled.
                let mut dealt = [0; 256];
                let mut ends = [0; 32];
                for (index, class) in self.classes[..strides.len()].iter().enumerate() {
                    ends[index + 1] = ends[index] + class.ids.len();
                }
                let starts = ends;
                let mut state = 0;
                for (index, &copy) in self.copies.iter().enumerate() {
                    let next = &ways[(index + 1) * states..];
                    let mut chosen = strides.len();
                    let mut rest = if chosen == 0 {
                        0.0
                    } else {
                        rng.fraction() * ways[index * states + state]
                    };
                    for (number, class) in self.classes.iter().enumerate() {
                        let is_open = class.may.contains(copy)
                            && ends[number] - starts[number] < class.ids.len();
                        let share = if is_open {
                            next[state + strides.get(number).unwrap_or(&0)]
                        } else {
                            0.0
                        };
                        if share > 0.0 && rest >= 0.0 {
                            chosen = number;
                            rest -= share;
                        }
                    }
                    dealt[ends[chosen]] = copy;
                    ends[chosen] += 1;
                    state += strides.get(chosen).unwrap_or(&0);
                }
                for (class, start) in self.classes.iter().zip(starts) {
                    let copies = &mut dealt[start..start + class.ids.len()];
                    rng.shuffle(copies);
                    class.ids.iter().zip(copies).for_each(|(&id, copy)| give(id, *copy));
                }
            }
            Method::Chain(start) => {
                // Swaps alone cannot reach all assignments, so some steps rotate three copies.
                let mut links = start.clone();
                for _ in 0..STEPS_AN_ID * links.len() {
                    let [a, b, c] = [(); 3].map(|()| rng.below(links.len()));
                    let c = if rng.below(2) == 0 || c == a { b } else { c };
                    let before = [a, b, c].map(|at| (at, links[at].1));
                    for other in [b, c].into_iter().take(if b == c { 1 } else { 2 }) {
                        (links[a].1, links[other].1) = (links[other].1, links[a].1);
                    }
                    if [a, b, c].iter().any(|&at| !links[at].2.contains(links[at].1)) {
                        before.into_iter().for_each(|(at, copy)| links[at].1 = copy);
                    }
                }
                links.into_iter().for_each(|(id, copy, _)| give(id, copy));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::source::Source;

    /// Five ids in a ring, each of which may be any copy but two.
    #[test]
    fn the_counts_and_the_chain_draw_each_assignment_equally_often() {
        const DRAWS: usize = 26_000;
        let mut definition = Definition::new(Box::leak(Box::new(Source::new("", ""))), None, None);
        definition.pack = (0..5).collect();
        for card in 0..5 {
            let info =
                crate::definition::CardInfo { copies: 1, places: Bits::only(card), colour: None };
            definition.cards.insert(card.to_string(), info);
        }
        let may =
            Vec::from_iter((0..5).map(|id| Bits::from_iter((0..3).map(|step| (id + step) % 5))));
        let counted = Distribution::new(&definition, &may);
        let mut chained = counted.clone();
        chained.components[0].method =
            start_chain(&definition, &may, &counted.certain, &definition.pack);
        let mut rng = Rng::new(1);
        for distribution in [counted, chained] {
            let mut counts = BTreeMap::new();
            for _ in 0..DRAWS {
                *counts.entry(distribution.draw(&definition, &mut rng)).or_insert(0) += 1;
            }
            // The ménage number for five.
            assert_eq!(counts.len(), 13);
            assert!(
                counts.values().all(|count| (1820..2180).contains(count)),
                "{:?}",
                counts.values()
            );
        }
    }
}
