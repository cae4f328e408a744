//! Weights as a safetensors file.

use cardlab_engine::{InputError, excerpt};
use half::f16;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Dimensions, Head, Layers, NARROW, Network, WIDE};

/// The largest file of weights, in MiB.
pub const MAX_FILE_MIB: u64 = 64;
const FORMAT: u32 = 1;
/// The metadata's one key, which holds JSON. Several keys would be written in any order.
const KEY: &str = "cardlab";

/// What a file of weights says of itself.
#[derive(Serialize, Deserialize)]
struct Label {
    format: u32,
    game: String,
    layout: u32,
    /// How they were trained.
    #[serde(default)]
    recipe: String,
}

/// A network's weights, for one game.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub(crate) dimensions: Dimensions,
    pub(crate) layers: Layers,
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
        unpack(bytes, wanted, |label: &Label| {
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
        Ok(Self { dimensions, layers })
    }

    /// The file, in half precision. `recipe` says how they were trained.
    pub fn to_bytes(&self, recipe: &str) -> Vec<u8> {
        let Dimensions { game, layout, .. } = self.dimensions;
        let label =
            Label { format: FORMAT, game: game.to_owned(), layout, recipe: recipe.to_owned() };
        pack(
            &tensors(self.dimensions, &self.layers.first[..], self.layers.head()),
            Dtype::F16,
            &label,
        )
    }

    /// The network as its file would play.
    pub(crate) fn network(&self) -> Network {
        let mut layers = self.layers.clone();
        let all = layers.first.iter_mut().chain(&mut layers.head);
        all.for_each(|weight| *weight = f16::from_f32(*weight).to_f32());
        Network::new(&layers)
    }
}

/// A file of `tensors`, in half or in single precision.
pub(crate) fn pack(
    tensors: &[Tensor<&[f32]>],
    precision: Dtype,
    label: &impl Serialize,
) -> Vec<u8> {
    let encode = |tensor: &Tensor<&[f32]>| -> Vec<u8> {
        match precision {
            Dtype::F16 => {
                tensor.values.iter().flat_map(|&x| f16::from_f32(x).to_le_bytes()).collect()
            }
            _ => tensor.values.iter().flat_map(|x| x.to_le_bytes()).collect(),
        }
    };
    let data: Vec<Vec<u8>> = tensors.iter().map(encode).collect();
    let views = tensors.iter().zip(&data).map(|(tensor, bytes)| {
        let view = TensorView::new(precision, tensor.shape.clone(), bytes);
        (&tensor.name, view.expect("the values have that shape"))
    });
    let label = serde_json::to_string(label).expect("a label is plain data");
    safetensors::serialize(views, Some([(KEY.to_owned(), label)].into()))
        .expect("memory takes the file")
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
    let label = label.and_then(|label| serde_json::from_str(label).ok());
    let label = label.ok_or_else(|| InputError::new("it is no such file of cardlab's"))?;
    check(&label)?;
    for Tensor { name, shape, values } in wanted {
        let fault = |cause: String| InputError::new(format!("its tensor `{name}` {cause}"));
        let tensor = file.tensor(&name).map_err(|_| fault("is missing".to_owned()))?;
        if tensor.shape() != shape {
            return Err(fault(format!("has the shape {:?}, not {shape:?}", tensor.shape())));
        }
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
    Ok(label)
}
