//! The values to be fitted, as a map from standard normal variables to a model.

use nalgebra::DVector;
use scenarios::input::{InputError, Setting};
use scenarios::uncertain::Input;
use scenarios::{Model, ModelFile};

/// A change in a variable that shows what it moves.
const NUDGE: f64 = 1e-3;

pub(super) struct Unknowns<'a> {
    pub file: &'a ModelFile,
    pub inputs: Vec<Input>,
    /// Whether each moves the geometry, and so is left as the file has it.
    pub is_geometry: Vec<bool>,
}

impl<'a> Unknowns<'a> {
    pub fn new(file: &'a ModelFile) -> Result<Self, InputError> {
        let inputs = file.uncertain()?.inputs;
        if inputs.is_empty() {
            return Err(file.document().place().error(
                "there is nothing to fit; add a table [uncertain], with a line for each value such as \"zone.core.soil.ks\" = { factor = 3 }",
            ));
        }
        let is_geometry = inputs.iter().map(|input| moves_geometry(file, input));
        Ok(Self {
            is_geometry: is_geometry.collect(),
            file,
            inputs,
        })
    }

    pub fn refuse_geometry(&self) -> Result<(), InputError> {
        let Some(index) = self.is_geometry.iter().position(|&moves| moves) else {
            return Ok(());
        };
        Err(self.file.document().place().error(format!(
            "`{}` moves the geometry, so it cannot be fitted; take it out of [uncertain]",
            self.inputs[index].path
        )))
    }

    pub fn count(&self) -> usize {
        self.inputs.len()
    }

    pub fn model(&self, z: &DVector<f64>) -> Result<Model, InputError> {
        let free = (0..self.count()).filter(|&index| !self.is_geometry[index]);
        let settings: Vec<_> = free
            .map(|index| setting(&self.inputs[index], z[index]))
            .collect();
        Ok(self.file.with(&settings)?.model)
    }

    /// How fast a value changes with its variable, in units over which a flow is far from linear in
    /// it: as a rule, a factor of e.
    pub fn pace(&self, index: usize, z: &DVector<f64>) -> f64 {
        let law = self.inputs[index].law;
        let relative = (law.slope(z[index]) / law.at(z[index])).abs();
        if relative.is_finite() {
            relative.clamp(0.5, 10.0)
        } else {
            1.0
        }
    }

    /// The most that any value changes between two points, in those units.
    pub fn distance(&self, from: &DVector<f64>, to: &DVector<f64>) -> f64 {
        let change = |index: usize| self.pace(index, from) * (to[index] - from[index]).abs();
        (0..self.count()).map(change).fold(0.0, f64::max)
    }
}

fn setting(input: &Input, z: f64) -> Setting {
    Setting::number(&input.path, input.law.at(z))
}

fn moves_geometry(file: &ModelFile, input: &Input) -> bool {
    let shape = |z: f64| {
        let model = file.with(&[setting(input, z)]).ok()?.model;
        let zones = model.zones.iter().map(|own| (own.outline.clone(), own.z));
        let boundaries = (model.boundaries.iter()).map(|own| (own.along.clone(), own.z));
        // A dam's own probes are placed by its reservoir's level.
        let probes = model.probes.iter().filter(|_| file.dam().is_none());
        Some((
            Vec::from_iter(zones),
            Vec::from_iter(boundaries),
            Vec::from_iter(probes.map(|own| own.at)),
            (model.cutoffs.clone(), model.structures.clone()),
            (model.wraparound, model.length()),
        ))
    };
    // A dam's ground reaches as far as its soils ask.
    !input.path.to_lowercase().contains("soil.") && shape(0.0) != shape(NUDGE)
}
