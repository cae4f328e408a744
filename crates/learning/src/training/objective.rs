//! The gradient of a training's objective, for a part of a minibatch.

use super::cases::Cases;
use super::experience::{Experience, Lesson, Sample};
use super::pass::Pass;
use crate::network::Layers;
use crate::reward::softmax;

/// A sample stops pushing once it has changed its action's probability by this share. This is the
/// clipping of PPO (Schulman and others, 2017).
const CLIP: f32 = 0.3;
/// Gradients below this count as none. They would become subnormal, which is slow.
const NEGLIGIBLE: f32 = 1e-6;

/// The weights of the terms beside the reward.
#[derive(Clone, Copy)]
pub(super) struct Objective {
    /// The reward for each nat of the policy's entropy.
    pub entropy_coefficient: f32,
    /// The weight of the critic's squared error.
    pub critic_coefficient: f32,
    /// The weight of the mean logarithm of the candidates' probabilities. Unlike the entropy, it still
    /// pulls at an action that has become very unlikely, so that none is lost for good.
    pub barrier: f32,
}

/// An actor's number, and that of one of its cases.
pub(super) type CaseId = (u32, u32);

/// The working space for one part, which is kept from one minibatch to the next.
#[derive(Default)]
pub(super) struct Part {
    cases: Cases,
    gains: Vec<f32>,
    pub pass: Pass,
}

impl Part {
    /// Leaves in its pass the gradient of the cases with these `ids`.
    pub fn differentiate(
        &mut self,
        layers: &Layers,
        objective: Objective,
        experiences: &[Experience],
        ids: &[CaseId],
    ) {
        let sources =
            ids.iter().map(|&(actor, case)| (&experiences[actor as usize], case as usize));
        self.cases.clear();
        self.gains.clear();
        for (experience, index) in sources.clone() {
            let case = experience.cases.get(index);
            self.cases.push_copy(&case);
            self.gains.extend_from_slice(&experience.gains[case.logits]);
        }
        self.pass.forward(layers, &self.cases);
        for (case, (experience, index)) in self.cases.iter().zip(sources) {
            let logits = &mut self.pass.logits[case.logits.clone()];
            objective.gradients(logits, &mut self.gains[case.logits], experience.lessons[index]);
        }
        self.pass.backward(layers, &self.cases);
    }
}

impl Objective {
    /// Turns `logits` into the gradients of the loss for one case.
    pub fn gradients(self, mut logits: &mut [f32], gains: &mut [f32], lesson: Lesson) {
        match lesson {
            Lesson::Playouts { weight } => {
                softmax(logits);
                self.policy_gradients(logits, gains, weight);
            }
            Lesson::Sample(Sample { candidate, probability, advantage, target }) => {
                let value = logits.split_off_last_mut().expect("the critic has a logit");
                *value = self.critic_coefficient * (*value - target);
                softmax(logits);
                let change = logits[candidate] / probability - 1.0;
                if change * advantage.signum() < CLIP {
                    // No sample counts for more than twice what it did when it was played.
                    gains[candidate] += advantage / probability.max(logits[candidate] / 2.0);
                }
                self.policy_gradients(logits, gains, 1.0);
            }
            // The loss is the cross-entropy.
            Lesson::Choice { candidate } => {
                softmax(logits);
                logits[candidate] -= 1.0;
                logits.iter_mut().for_each(|gradient| *gradient = unless_negligible(*gradient));
            }
        }
    }

    /// Turns `probabilities` into the logits' gradients of
    /// `-weight * (mean of gains + entropy term + barrier term)`.
    fn policy_gradients(self, probabilities: &mut [f32], gains: &mut [f32], weight: f32) {
        let mut mean = 0.0;
        for (gain, &probability) in gains.iter_mut().zip(&*probabilities) {
            *gain -= self.entropy_coefficient * libm::logf(probability.max(1e-20));
            mean += probability * *gain;
        }
        let uniform = 1.0 / probabilities.len() as f32;
        for (probability, &gain) in probabilities.iter_mut().zip(&*gains) {
            let ascent = *probability * (gain - mean) + self.barrier * (uniform - *probability);
            *probability = unless_negligible(-weight * ascent);
        }
    }
}

fn unless_negligible(gradient: f32) -> f32 {
    if gradient.abs() < NEGLIGIBLE { 0.0 } else { gradient }
}
