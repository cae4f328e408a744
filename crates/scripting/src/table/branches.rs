//! Goes through all outcomes of chance in a piece of code, by running that once for each.

/// One point at which chance picks.
struct Fork {
    picked: usize,
    options: usize,
}

/// The picks of the present run. The last one changes fastest, as in an odometer.
pub struct Branches {
    forks: Vec<Fork>,
    /// How many of the forks this run has passed.
    passed: usize,
    /// That of this run's picks so far.
    pub probability: f64,
}

impl Branches {
    pub fn new() -> Self {
        Self { forks: Vec::new(), passed: 0, probability: 1.0 }
    }

    /// One of so many `options`, each with its `probability`.
    pub fn pick(&mut self, options: usize, probability: impl Fn(usize) -> f64) -> usize {
        if self.passed == self.forks.len() {
            self.forks.push(Fork { picked: 0, options });
        }
        let picked = self.forks[self.passed].picked;
        self.passed += 1;
        self.probability *= probability(picked);
        picked
    }

    /// Gets ready for the next run, and says whether there is one.
    pub fn advance(&mut self) -> bool {
        while self.forks.pop_if(|fork| fork.picked + 1 == fork.options).is_some() {}
        self.passed = 0;
        self.probability = 1.0;
        self.forks.last_mut().map(|fork| fork.picked += 1).is_some()
    }
}
