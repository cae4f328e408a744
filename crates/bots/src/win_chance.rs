//! From standings to a chance of winning, for bots that play for the win.

/// The chance of finishing first, when each rival is `behind` by so many points (negative if it
/// is ahead) and the rounds still to come add noise of scale `spread`.
///
/// It is the Luce model, which is exact for Gumbel noise. `libm` gives the same bits on every CPU.
pub(crate) fn win_chance(behind: impl Iterator<Item = f64>, spread: f64) -> f64 {
    1.0 / (1.0 + behind.map(|points| odds(points, spread)).sum::<f64>())
}

/// The odds that one rival, `behind` by so many points, finishes ahead.
pub(crate) fn odds(behind: f64, spread: f64) -> f64 {
    libm::exp((-behind / spread).clamp(-30.0, 30.0))
}
