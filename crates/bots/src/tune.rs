use std::sync::LazyLock;
static T: LazyLock<[Option<f32>; 64]> = LazyLock::new(|| {
    std::array::from_fn(|i| std::env::var(format!("T{i}")).ok().map(|v| v.parse().unwrap()))
});
pub fn t(i: usize, d: f32) -> f32 {
    T[i].unwrap_or(d)
}
