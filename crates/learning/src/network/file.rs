//! Weights as a safetensors file.

use std::collections::BTreeSet;

use cardlab_engine::{InputError, excerpt, split_list};
use half::f16;
use safetensors::Dtype;
use serde::{Deserialize, Serialize};

use super::tensors::{Tensor, TensorFile, encode, pack, serialise};
use super::{Dimensions, Head, Layers, Network, Widths};

/// The largest file of weights, in MiB.
pub const MAX_FILE_MIB: u64 = 64;
/// Format 2 has `layers` and `mixes`. A file that needs neither is of format 1, which older releases play.
const FORMAT: u32 = 2;
/// The largest weight of each tensor, in the order of [`tensors`], that the integer network holds.
/// Each is exact in half precision.
const LIMITS: [f32; 5] = [63.968_75, 31.984_375, 4094.0, 31.984_375, 65_504.0];

/// What a file of weights says of itself.
#[derive(Serialize, Deserialize)]
struct Label {
    format: u32,
    game: String,
    layout: u32,
    /// How they were trained.
    #[serde(default)]
    recipe: String,
    /// The tables of that training.
    #[serde(default, skip_serializing_if = "Tables::is_empty")]
    tables: Tables,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rules_checksum: Option<String>,
    #[serde(default, skip_serializing_if = "Widths::is_default")]
    layers: Widths,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    mixes: bool,
}

/// Where weights were trained, as far as their file says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    pub(crate) tables: Tables,
    pub(crate) rules_checksum: Option<String>,
}

/// Games' specs, each with a player count.
pub type Tables = BTreeSet<(String, usize)>;

impl Label {
    /// A file without `tables` has the flags `game` and `players` in its recipe, if it is from `train`.
    fn tables(self) -> Tables {
        let flag = |name: &str| {
            let value = self.recipe.split_once(name)?.1;
            let ends =
                [" players=", " field=", " among=", " from=", " aim="].map(|next| value.find(next));
            split_list(&value[..ends.into_iter().flatten().min()?]).ok()
        };
        let games = flag("game=").filter(|_| self.tables.is_empty());
        let Some(games) = games else { return self.tables };
        let counts: Vec<usize> = match flag(" players=") {
            Some(counts) => counts.into_iter().filter_map(|count| count.parse().ok()).collect(),
            None => vec![flag(" field=").map_or(0, |field| field.len() + 1).max(4)],
        };
        games
            .into_iter()
            .flat_map(|game| counts.iter().map(|&count| (game.to_owned(), count)))
            .collect()
    }
}

/// A network's weights, for one game.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub(crate) dimensions: Dimensions,
    pub(crate) layers: Layers,
    /// Whether it draws its actions with its probabilities, and does not take its favourite.
    pub(crate) mixes: bool,
    pub(crate) origin: Origin,
}

fn tensors<T>(dimensions: Dimensions, widths: Widths, first: T, head: Head<T>) -> Vec<Tensor<T>> {
    let Widths { wide, narrow } = widths;
    let tensor = |name: &str, shape: &[usize], values| Tensor {
        name: name.to_owned(),
        shape: shape.to_vec(),
        values,
    };
    vec![
        tensor("first", &[dimensions.inputs, wide], first),
        tensor("second", &[wide, narrow], head.second),
        tensor("second_bias", &[narrow], head.second_bias),
        tensor("third", &[dimensions.outputs, narrow], head.third),
        tensor("third_bias", &[dimensions.outputs], head.third_bias),
    ]
}

fn tensors_mut(dimensions: Dimensions, layers: &mut Layers) -> Vec<Tensor<&mut [f32]>> {
    let Layers { widths, first, head, .. } = layers;
    tensors(dimensions, *widths, &mut first[..], Head::of_mut(head, *widths))
}

fn check(file: &TensorFile<'_, Label>, dimensions: Dimensions) -> Result<(), InputError> {
    let Dimensions { game, layout, inputs, outputs, .. } = dimensions;
    let label = &file.label;
    let sizes = file.rows("first").zip(file.rows("third"));
    let cause = if !(1..=FORMAT).contains(&label.format) {
        format!("it has format {}, and this release reads formats up to {FORMAT}", label.format)
    } else if label.game != game {
        format!("it is for {}, not for {game}", excerpt(&label.game))
    } else if label.layout != layout {
        format!("it has layout {} of {game}, not layout {layout}", label.layout)
    } else if let Some((rows, columns)) = sizes.filter(|&sizes| sizes != (inputs, outputs)) {
        format!(
            "it is for a game with {rows} inputs and {columns} outputs, and this one has {inputs} and {outputs}"
        )
    } else {
        return dimensions.check(label.layers);
    };
    Err(InputError::new(cause))
}

impl Weights {
    /// Reads a file, which must be for a game of these `dimensions`.
    pub fn parse(bytes: &[u8], dimensions: Dimensions) -> Result<Self, InputError> {
        let file = TensorFile::<Label>::open(bytes)?;
        check(&file, dimensions)?;
        let mut layers = Layers::zeros(dimensions.inputs, file.label.layers, dimensions.outputs);
        let mut label = file.read(tensors_mut(dimensions, &mut layers))?;
        let mixes = label.mixes;
        let origin = Origin { rules_checksum: label.rules_checksum.take(), tables: label.tables() };
        let weights = Self { dimensions, layers, mixes, origin };
        for (Tensor { name, values, .. }, limit) in weights.tensors().into_iter().zip(LIMITS) {
            if let Some(value) = values.iter().find(|value| value.abs() > limit) {
                return Err(InputError::new(format!(
                    "its tensor `{name}` holds {value}, and `net` plays in integers that reach only ±{limit}"
                )));
            }
        }
        Ok(weights)
    }

    /// How the weights of a file were trained, as it says itself.
    pub fn recipe(bytes: &[u8]) -> Result<String, InputError> {
        Ok(TensorFile::<Label>::open(bytes)?.label.recipe)
    }

    /// The sizes of its hidden layers.
    pub fn widths(&self) -> Widths {
        self.layers.widths
    }

    fn tensors(&self) -> Vec<Tensor<&[f32]>> {
        tensors(self.dimensions, self.widths(), &self.layers.first[..], self.layers.head())
    }

    fn label(&self, recipe: &str, tables: Tables) -> Label {
        let Dimensions { game, layout, rules_checksum, .. } = self.dimensions;
        Label {
            format: if self.mixes || !self.widths().is_default() { FORMAT } else { 1 },
            game: game.to_owned(),
            layout,
            recipe: recipe.to_owned(),
            tables,
            rules_checksum: rules_checksum.map(str::to_owned),
            layers: self.widths(),
            mixes: self.mixes,
        }
    }

    /// Whether no weight is NaN or infinite.
    pub fn is_finite(&self) -> bool {
        self.layers.first.iter().chain(&self.layers.head).all(|weight| weight.is_finite())
    }

    /// The weights as their file holds them: in half precision, and within the limits.
    fn rounded(&self) -> Self {
        let mut rounded = self.clone();
        for (tensor, limit) in
            tensors_mut(self.dimensions, &mut rounded.layers).into_iter().zip(LIMITS)
        {
            tensor
                .values
                .iter_mut()
                .for_each(|weight| *weight = f16::from_f32(weight.clamp(-limit, limit)).to_f32());
        }
        rounded
    }

    /// The file. `recipe` says how they were trained, and `tables` where.
    pub fn to_bytes(&self, recipe: &str, tables: Tables) -> Vec<u8> {
        pack(&self.rounded().tensors(), Dtype::F16, &self.label(recipe, tables))
    }

    /// Tells them from other weights, whatever their file says of them. Checkpoints hold it.
    pub fn checksum(&self) -> u32 {
        let tensors = self.tensors();
        let label =
            serde_json::to_string(&self.label("", Tables::new())).expect("a label is plain data");
        crc32fast::hash(&serialise(&tensors, Dtype::F16, &encode(&tensors, Dtype::F16), label))
    }

    /// The network as its file would play.
    pub(crate) fn network(&self) -> Network {
        Network::new(&self.rounded().layers, self.mixes)
    }
}
