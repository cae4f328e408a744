//! Writes the data for `fit/expert.py`: `trials cards|actions SEED ROUNDS`

use std::error::Error;
use std::io::{self, BufWriter};

use cardlab_bots::beaver_gang::Trials;

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let (trials, seed, rounds) = match &words[..] {
        [kind, seed, rounds] if kind == "cards" => (Trials::Cards, seed, rounds),
        [kind, seed, rounds] if kind == "actions" => (Trials::Actions, seed, rounds),
        _ => return Err("give `cards` or `actions`, a seed and the rounds".into()),
    };
    Ok(trials.write(seed.parse()?, rounds.parse()?, BufWriter::new(io::stdout()))?)
}
