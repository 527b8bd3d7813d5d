//! A model as a safetensors file: the two networks' tensors, and a description in JSON.

use std::collections::HashMap;

use candle_core::{DType, Device};
use candle_nn::VarBuilder;
use nn::Mlp;
use safetensors::SafeTensors;

use super::{Description, Model, spread};
use crate::{FEATURES, ModelError};

/// The version of the model files that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u64 = 1;

/// The only metadata key: several would be written in a different order each time.
const DESCRIPTION_KEY: &str = "seepwrap";
const SPREAD_PREFIX: &str = "spread";

impl Model {
    /// The contents of its safetensors file. Equal models give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let description = serde_json::to_string(&self.description).expect("it is plain data");
        let metadata = HashMap::from([(DESCRIPTION_KEY.to_owned(), description)]);
        let spread = self.spread.tensors();
        let spread = spread.map(|(name, tensor)| (format!("{SPREAD_PREFIX}.{name}"), tensor));
        safetensors::serialize(self.network.tensors().chain(spread), Some(metadata))
            .expect("the tensors are on the CPU")
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let description = read_description(bytes)?;
        let width = description.features.len();
        let tensors = VarBuilder::from_slice_safetensors(bytes, DType::F32, &Device::Cpu)?;
        Ok(Self {
            network: Mlp::load(description.record.recipe.architecture(width), &tensors)?,
            spread: Mlp::load(spread::architecture(width), &tensors.pp(SPREAD_PREFIX))?,
            description,
        })
    }
}

fn read_description(bytes: &[u8]) -> Result<Description, ModelError> {
    let (_, header) = SafeTensors::read_metadata(bytes)?;
    let text = header
        .metadata()
        .as_ref()
        .and_then(|metadata| metadata.get(DESCRIPTION_KEY));
    let json: serde_json::Value = serde_json::from_str(text.ok_or(ModelError::Foreign)?)?;
    // The version comes first, because a newer description may have any other fields.
    if let Some(version) = json["format_version"].as_u64()
        && version > FORMAT_VERSION
    {
        return Err(ModelError::Newer(version));
    }
    let description: Description = serde_json::from_value(json)?;
    let Description {
        features,
        record,
        domain,
        encoding,
        ..
    } = &description;
    let width = features.len();
    let agrees = record.recipe.check(width).is_ok()
        && domain.suits(width)
        && encoding.width() == width
        && (!encoding.is_dimensionless() || width == FEATURES.len());
    if agrees {
        Ok(description)
    } else {
        Err(ModelError::Inconsistent)
    }
}
