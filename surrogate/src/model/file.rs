//! A model as a safetensors file: the two networks' tensors, and a description in JSON.
//!
//! The description's `checksum` is the SHA-256 of the whole file with zeros in its own place.

use std::collections::HashMap;

use candle_core::{DType, Device};
use candle_nn::VarBuilder;
use nn::Mlp;
use safetensors::SafeTensors;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{Description, Predictor, spread};
use crate::{ModelError, dam};

/// The newest version of the model files that this release reads and writes.
pub const FORMAT_VERSION: u64 = 3;
/// That of a model that takes `T` as a flag, which earlier releases can use too.
const FLAG_VERSION: u64 = 2;

/// The only metadata key: several would be written in a different order each time.
const DESCRIPTION_KEY: &str = "seepwrap";
const SPREAD_PREFIX: &str = "spread";
const CHECKSUM_KEY: &str = "checksum";
const BLANK_CHECKSUM: &str = "0000000000000000000000000000000000000000000000000000000000000000";

impl Predictor {
    /// The contents of its safetensors file. Equal models give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let fields = serde_json::to_value(&self.description).expect("it is plain data");
        let version = match self.takes_depth() {
            true => FORMAT_VERSION,
            false => FLAG_VERSION,
        };
        // The checksum comes before any text of the user's, in which it might also be found.
        let mut description = json!({ "format_version": version, CHECKSUM_KEY: BLANK_CHECKSUM });
        for (key, field) in fields.as_object().into_iter().flatten() {
            description[key] = field.clone();
        }
        let description = description.to_string();
        let metadata = HashMap::from([(DESCRIPTION_KEY.to_owned(), description)]);
        let spread = self.spread.tensors();
        let spread = spread.map(|(name, tensor)| (format!("{SPREAD_PREFIX}.{name}"), tensor));
        let blank = safetensors::serialize(self.network.tensors().chain(spread), Some(metadata))
            .expect("the tensors are on the CPU");
        replaced(&blank, BLANK_CHECKSUM, &checksum(&blank)).expect("the blank was written")
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let description = read_description(bytes)?;
        let width = description.encoding.width();
        let tensors = VarBuilder::from_slice_safetensors(bytes, DType::F32, &Device::Cpu)?;
        let model = Self {
            network: Mlp::load(description.record.recipe.architecture(width), &tensors)?,
            spread: Mlp::load(spread::architecture(width), &tensors.pp(SPREAD_PREFIX))?,
            description,
        };
        // The first format has no checksum to show this.
        for module in [&model.network, &model.spread] {
            let network = module.to_network::<f32>()?;
            if !network.parameters().iter().all(|weight| weight.is_finite()) {
                return Err(ModelError::Damaged);
            }
        }
        Ok(model)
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
    let is_whole = match (json["format_version"].as_u64(), json[CHECKSUM_KEY].as_str()) {
        (Some(version), _) if version > FORMAT_VERSION => return Err(ModelError::Newer(version)),
        (_, Some(stored)) => {
            replaced(bytes, stored, BLANK_CHECKSUM).is_some_and(|blank| checksum(&blank) == stored)
        }
        (version, None) => version == Some(1),
    };
    if !is_whole {
        return Err(ModelError::Damaged);
    }
    let description: Description = serde_json::from_value(json)?;
    let Description {
        features,
        record,
        domain,
        encoding,
        cutoffs,
        ..
    } = &description;
    let width = features.len();
    let agrees = record.recipe.check(encoding.width()).is_ok()
        && domain.suits(width)
        && encoding.suits(width)
        && (cutoffs.is_none() || dam::start_with_a_dam(features));
    if agrees {
        Ok(description)
    } else {
        Err(ModelError::Inconsistent)
    }
}

fn checksum(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// `bytes` with `new` in place of the first `old`, which must be as long.
fn replaced(bytes: &[u8], old: &str, new: &str) -> Option<Vec<u8>> {
    let start = bytes
        .windows(new.len())
        .position(|found| found == old.as_bytes())?;
    Some([&bytes[..start], new.as_bytes(), &bytes[start + new.len()..]].concat())
}
