//! Weights as a safetensors file.

use std::collections::BTreeSet;

use cardlab_engine::{InputError, excerpt, split_list};
use half::f16;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Dimensions, Head, Layers, NARROW, Network, WIDE};

/// The largest file of weights, in MiB.
pub const MAX_FILE_MIB: u64 = 64;
const FORMAT: u32 = 1;
/// The metadata's one key, which holds JSON. Several keys would be written in any order.
const KEY: &str = "cardlab";
/// The key in that JSON for the checksum of the rest of it, and of the tensors.
const CHECKSUM: &str = "crc32";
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
    /// Where they were trained, if their file says so.
    pub(crate) tables: Tables,
}

/// A name, a shape and values.
pub(crate) struct Tensor<T> {
    pub name: String,
    pub shape: Vec<usize>,
    pub values: T,
}

fn tensors<T>(dimensions: Dimensions, first: T, head: Head<T>) -> Vec<Tensor<T>> {
    let tensor = |name: &str, shape: &[usize], values| Tensor {
        name: name.to_owned(),
        shape: shape.to_vec(),
        values,
    };
    vec![
        tensor("first", &[dimensions.inputs, WIDE], first),
        tensor("second", &[WIDE, NARROW], head.second),
        tensor("second_bias", &[NARROW], head.second_bias),
        tensor("third", &[dimensions.outputs, NARROW], head.third),
        tensor("third_bias", &[dimensions.outputs], head.third_bias),
    ]
}

impl Weights {
    /// Reads a file, which must be for a game of these `dimensions`.
    pub fn parse(bytes: &[u8], dimensions: Dimensions) -> Result<Self, InputError> {
        let mut layers = Layers::zeros(dimensions.inputs, dimensions.outputs);
        let wanted = tensors(dimensions, &mut layers.first[..], Head::of_mut(&mut layers.head));
        let Dimensions { game, layout, .. } = dimensions;
        let label = unpack(bytes, wanted, |label: &Label| {
            let cause = if label.format != FORMAT {
                format!("it has format {}, and this release reads format {FORMAT}", label.format)
            } else if label.game != game {
                format!("it is for {}, not for {game}", excerpt(&label.game))
            } else if label.layout != layout {
                format!("it has layout {} of {game}, not layout {layout}", label.layout)
            } else {
                return Ok(());
            };
            Err(InputError::new(cause))
        })?;
        let weights = Self { dimensions, layers, tables: label.tables() };
        for (Tensor { name, values, .. }, limit) in weights.tensors().into_iter().zip(LIMITS) {
            if let Some(value) = values.iter().find(|value| value.abs() > limit) {
                return Err(InputError::new(format!(
                    "its tensor `{name}` holds {value}, and `net` plays in integers that reach only ±{limit}"
                )));
            }
        }
        Ok(weights)
    }

    fn tensors(&self) -> Vec<Tensor<&[f32]>> {
        tensors(self.dimensions, &self.layers.first[..], self.layers.head())
    }

    fn label(&self, recipe: &str, tables: Tables) -> Label {
        let Dimensions { game, layout, .. } = self.dimensions;
        Label { format: FORMAT, game: game.to_owned(), layout, recipe: recipe.to_owned(), tables }
    }

    /// Whether no weight is NaN or infinite.
    pub fn is_finite(&self) -> bool {
        self.layers.first.iter().chain(&self.layers.head).all(|weight| weight.is_finite())
    }

    /// The weights as their file holds them: in half precision, and within the limits.
    fn rounded(&self) -> Self {
        let mut rounded = self.clone();
        let Layers { first, head, .. } = &mut rounded.layers;
        for (tensor, limit) in
            tensors(self.dimensions, &mut first[..], Head::of_mut(head)).into_iter().zip(LIMITS)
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
        Network::new(&self.rounded().layers)
    }
}

fn encode(tensors: &[Tensor<&[f32]>], precision: Dtype) -> Vec<Vec<u8>> {
    let bytes = |tensor: &Tensor<&[f32]>| match precision {
        Dtype::F16 => tensor.values.iter().flat_map(|&x| f16::from_f32(x).to_le_bytes()).collect(),
        _ => tensor.values.iter().flat_map(|x| x.to_le_bytes()).collect(),
    };
    tensors.iter().map(bytes).collect()
}

fn serialise(
    tensors: &[Tensor<&[f32]>],
    precision: Dtype,
    data: &[Vec<u8>],
    label: String,
) -> Vec<u8> {
    let views = tensors.iter().zip(data).map(|(tensor, bytes)| {
        let view = TensorView::new(precision, tensor.shape.clone(), bytes);
        (&tensor.name, view.expect("the values have that shape"))
    });
    safetensors::serialize(views, Some([(KEY.to_owned(), label)].into()))
        .expect("memory takes the file")
}

fn hasher_of(label: &Map<String, Value>) -> crc32fast::Hasher {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&serde_json::to_vec(label).expect("a label is plain data"));
    hasher
}

/// A file of `tensors` with a checksum, in half or in single precision.
pub(crate) fn pack(
    tensors: &[Tensor<&[f32]>],
    precision: Dtype,
    label: &impl Serialize,
) -> Vec<u8> {
    let Ok(Value::Object(mut label)) = serde_json::to_value(label) else {
        unreachable!("a label is a struct of plain data")
    };
    let data = encode(tensors, precision);
    let mut hasher = hasher_of(&label);
    data.iter().for_each(|bytes| hasher.update(bytes));
    label.insert(CHECKSUM.to_owned(), hasher.finalize().into());
    serialise(tensors, precision, &data, Value::Object(label).to_string())
}

/// Fills `wanted` from a file, if `check` accepts its label, and returns that.
pub(crate) fn unpack<L: DeserializeOwned>(
    bytes: &[u8],
    wanted: Vec<Tensor<&mut [f32]>>,
    check: impl FnOnce(&L) -> Result<(), InputError>,
) -> Result<L, InputError> {
    let damaged =
        |error| InputError::new(format!("it is cut off, or no safetensors file ({error})"));
    let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
    let (_, header) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
    let label = header.metadata().as_ref().and_then(|metadata| metadata.get(KEY));
    let foreign = || InputError::new("it is no such file of cardlab's");
    let label = label.and_then(|label| serde_json::from_str(label).ok());
    let mut label: Map<String, Value> = label.ok_or_else(foreign)?;
    let checksum = label.shift_remove(CHECKSUM);
    let mut hasher = hasher_of(&label);
    let label = serde_json::from_value(label.into()).map_err(|_| foreign())?;
    check(&label)?;
    for Tensor { name, shape, values } in wanted {
        let fault = |cause: String| InputError::new(format!("its tensor `{name}` {cause}"));
        let tensor = file.tensor(&name).map_err(|_| fault("is missing".to_owned()))?;
        if tensor.shape() != shape {
            return Err(fault(format!("has the shape {:?}, not {shape:?}", tensor.shape())));
        }
        hasher.update(tensor.data());
        let halves =
            tensor.data().as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes).to_f32());
        let singles = tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        match tensor.dtype() {
            Dtype::F16 => values.iter_mut().zip(halves).for_each(|(value, read)| *value = read),
            Dtype::F32 => values.iter_mut().zip(singles).for_each(|(value, read)| *value = read),
            other => return Err(fault(format!("is of {other}, not of F16 or F32"))),
        }
        if !values.iter().all(|value| value.is_finite()) {
            return Err(fault("holds NaN or an infinity".to_owned()));
        }
    }
    if checksum.is_some_and(|checksum| checksum != hasher.finalize()) {
        return Err(InputError::new(format!(
            "it is damaged: its checksum is wrong. If you changed it yourself, take `{CHECKSUM}` out of its metadata"
        )));
    }
    Ok(label)
}
