//! The backward pass against finite differences, and the integer network against the real one.

use cardlab_engine::Rng;

use super::cases::Cases;
use super::experience::{Lesson, Sample};
use super::objective::Objective;
use super::pass::Pass;
use crate::features::Candidates;
use crate::network::{Head, Layers, Network, Widths};
use crate::reward::softmax;

const INPUTS: usize = 12;
const WIDTHS: Widths = Widths { wide: 320, narrow: 72 };
const LOGITS: usize = 3;
const CASES: [[u16; 4]; 3] = [[0, 3, 7, 11], [1, 3, 8, 11], [2, 5, 7, 11]];

fn candidates() -> Candidates {
    Candidates { own: vec![4, 0, 2], shared: vec![(0, 1), (2, 1), (2, 3)] }
}

fn layers() -> Layers {
    let mut rng = Rng::new(1);
    let mut layers = Layers::random(INPUTS, WIDTHS, 5, &mut rng);
    layers.first.iter_mut().for_each(|weight| *weight *= 20.0);
    let head = Head::of_mut(&mut layers.head, WIDTHS);
    for weights in [head.second_bias, head.third, head.third_bias] {
        weights.fill_with(|| rng.fraction() as f32 * 0.6 - 0.3);
    }
    layers
}

fn forward(layers: &Layers) -> (Cases, Pass) {
    let mut cases = Cases::default();
    let mut pass = Pass::default();
    CASES.iter().for_each(|inputs| cases.push(inputs, &candidates()));
    pass.forward(layers, &cases);
    (cases, pass)
}

const GAINS: [[f32; 3]; 3] = [[0.0, 3.0, -1.0], [-1.5, 0.0, 0.5], [2.0, -4.0, 0.0]];
const WEIGHTS: [f32; 3] = [1.0, 2.0, 0.7];
const ENTROPY_COEFFICIENT: f32 = 0.3;
const BARRIER: f32 = 0.2;

const OBJECTIVE: Objective = Objective {
    entropy_coefficient: ENTROPY_COEFFICIENT,
    barrier: BARRIER,
    critic_coefficient: 0.5,
};

fn loss(layers: &Layers) -> f32 {
    let mut outputs = forward(layers).1.logits;
    let of_case = |(case, chances): (usize, &mut [f32])| {
        softmax(chances);
        let entropy: f32 = chances.iter().map(|chance| -chance * chance.ln()).sum();
        let gain: f32 = chances.iter().zip(GAINS[case]).map(|(chance, gain)| chance * gain).sum();
        let mean_log = chances.iter().map(|chance| chance.ln()).sum::<f32>() / LOGITS as f32;
        -WEIGHTS[case] * (gain + ENTROPY_COEFFICIENT * entropy + BARRIER * mean_log)
    };
    outputs.chunks_mut(LOGITS).enumerate().map(of_case).sum()
}

#[test]
fn gradients_match_finite_differences() {
    const STEP: f32 = 0.002;
    let layers = layers();
    let (cases, mut pass) = forward(&layers);
    for (case, logits) in pass.logits.chunks_mut(LOGITS).enumerate() {
        let lesson = Lesson::Playouts { weight: WEIGHTS[case] };
        OBJECTIVE.gradients(logits, &mut { GAINS[case] }, lesson);
    }
    pass.backward(&layers, &cases);
    let mut gradient = vec![0.0; layers.first.len()];
    gradient
        .chunks_mut(WIDTHS.wide)
        .enumerate()
        .for_each(|(row, sums)| _ = pass.add_row_gradient(row, sums));
    gradient.extend(&pass.head_gradient);

    let nudged = |index: usize, step: f32| {
        let mut layers = layers.clone();
        *layers.first.iter_mut().chain(&mut layers.head).nth(index).unwrap() += step;
        loss(&layers)
    };
    // All of the last layer and its biases, and a sample of the rest.
    let tail = gradient.len() - 400;
    let mut checked = 0;
    for index in (0..tail).step_by(17).chain(tail..gradient.len()) {
        let [below, here, above] = [-STEP, 0.0, STEP].map(|step| nudged(index, step));
        let crosses_a_kink = (above - 2.0 * here + below).abs() > 2e-5;
        if !crosses_a_kink {
            let measured = (above - below) / (2.0 * STEP);
            assert!(
                (measured - gradient[index]).abs() < 6e-3,
                "{index}: {measured}, {}",
                gradient[index]
            );
            checked += usize::from(gradient[index].abs() > 0.03);
        }
    }
    assert!(checked > 300, "{checked}");
}

#[test]
fn the_integer_network_follows_the_real_one() {
    let layers = layers();
    let network = Network::new(&layers, false);
    for (inputs, real) in CASES.iter().zip(forward(&layers).1.logits.chunks(LOGITS)) {
        let whole = network.logits(inputs, &candidates());
        assert!(
            whole.iter().zip(real).all(|(whole, real)| (whole - real).abs() < 0.02),
            "{whole:?}, {real:?}"
        );
    }
}

#[test]
fn samples_have_the_mean_gradient_of_all_gains() {
    let logits = [0.3, -1.0, 0.8];
    let mut probabilities = logits;
    softmax(&mut probabilities);
    let mut exact = logits;
    OBJECTIVE.gradients(&mut exact, &mut { GAINS[0] }, Lesson::Playouts { weight: 1.0 });

    let mut mean = [0.0; LOGITS];
    for (candidate, probability) in probabilities.into_iter().enumerate() {
        let sample =
            Sample { candidate, probability, advantage: GAINS[0][candidate] - 7.0, target: 1.0 };
        let mut gradient = [logits[0], logits[1], logits[2], 4.0];
        OBJECTIVE.gradients(&mut gradient, &mut [0.0; 4], Lesson::Sample(sample));
        mean.iter_mut().zip(gradient).for_each(|(mean, part)| *mean += probability * part);
        assert_eq!(gradient[LOGITS], 1.5);
    }
    assert!(mean.iter().zip(exact).all(|(mean, exact)| (mean - exact).abs() < 1e-5), "{mean:?}");
}
