//! Plays the trials for `fit/judgement.py`: `trials SEED ROUNDS < WEIGHTS > ROWS`

use std::error::Error;
use std::io::{self, BufWriter};

fn main() -> Result<(), Box<dyn Error>> {
    let numbers: Vec<u64> =
        std::env::args().skip(1).map(|word| word.parse()).collect::<Result<_, _>>()?;
    let [seed, rounds] = numbers[..] else { return Err("give a seed and the rounds".into()) };
    let (weights, out) = (io::read_to_string(io::stdin())?, BufWriter::new(io::stdout()));
    Ok(cardlab_bots::beaver_gang::write_trials(&weights, seed, rounds, out)?)
}
