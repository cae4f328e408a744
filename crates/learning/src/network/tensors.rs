//! Safetensors files with a label in JSON and a checksum.

use cardlab_engine::InputError;
use half::f16;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// The metadata's one key, which holds JSON. Several keys would be written in any order.
const KEY: &str = "cardlab";
/// The key in that JSON for the checksum of the rest of it, and of the tensors.
const CHECKSUM: &str = "crc32";

/// A name, a shape and values.
pub(crate) struct Tensor<T> {
    pub name: String,
    pub shape: Vec<usize>,
    pub values: T,
}

pub(super) fn encode(tensors: &[Tensor<&[f32]>], precision: Dtype) -> Vec<Vec<u8>> {
    let bytes = |tensor: &Tensor<&[f32]>| match precision {
        Dtype::F16 => tensor.values.iter().flat_map(|&x| f16::from_f32(x).to_le_bytes()).collect(),
        _ => tensor.values.iter().flat_map(|x| x.to_le_bytes()).collect(),
    };
    tensors.iter().map(bytes).collect()
}

pub(super) fn serialise(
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

/// A file whose label has been read.
pub(crate) struct TensorFile<'a, L> {
    pub label: L,
    file: SafeTensors<'a>,
    checksum: Option<Value>,
    hasher: crc32fast::Hasher,
}

impl<'a, L: DeserializeOwned> TensorFile<'a, L> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, InputError> {
        let damaged =
            |error| InputError::new(format!("it is cut off, or no safetensors file ({error})"));
        let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let label = header.metadata().as_ref().and_then(|metadata| metadata.get(KEY));
        let foreign = || InputError::new("it is no such file of cardlab's");
        let label = label.and_then(|label| serde_json::from_str(label).ok());
        let mut label: Map<String, Value> = label.ok_or_else(foreign)?;
        let checksum = label.shift_remove(CHECKSUM);
        let hasher = hasher_of(&label);
        let label = serde_json::from_value(label.into()).map_err(|_| foreign())?;
        Ok(Self { label, file, checksum, hasher })
    }

    /// The number of rows of the tensor with this `name`.
    pub fn rows(&self, name: &str) -> Option<usize> {
        self.file.tensor(name).ok()?.shape().first().copied()
    }

    /// Fills `wanted`, which are all its tensors in the order in which they were packed.
    pub fn read(self, wanted: Vec<Tensor<&mut [f32]>>) -> Result<L, InputError> {
        let Self { label, file, checksum, mut hasher } = self;
        for Tensor { name, shape, values } in wanted {
            let fault = |cause: String| InputError::new(format!("its tensor `{name}` {cause}"));
            let tensor = file.tensor(&name).map_err(|_| fault("is missing".to_owned()))?;
            if tensor.shape() != shape {
                return Err(fault(format!("has the shape {:?}, not {shape:?}", tensor.shape())));
            }
            hasher.update(tensor.data());
            let halves =
                tensor.data().as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes).to_f32());
            let singles =
                tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
            match tensor.dtype() {
                Dtype::F16 => values.iter_mut().zip(halves).for_each(|(value, read)| *value = read),
                Dtype::F32 => {
                    values.iter_mut().zip(singles).for_each(|(value, read)| *value = read)
                }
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
}
