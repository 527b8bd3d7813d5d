//! From rows to predictions.

use candle_core::{Device, Module, Tensor};
use nn::Mlp;
use rayon::prelude::*;

use super::{Description, Prediction, Predictor};
use crate::cutoff::Cutoffs;
use crate::fit::TILE_ROWS;

impl Predictor {
    /// Answers for one row.
    ///
    /// # Panics
    /// Unless it has a value for each of the model's features.
    pub fn predict_one(&self, row: &[f64]) -> Prediction {
        assert_eq!(row.len(), self.features().len());
        self.predict_tile(row, &[f64::NAN])[0]
    }

    /// Answers for each of the row-major `rows`, in parallel.
    ///
    /// # Panics
    /// If the values are not whole rows.
    pub fn predict(&self, rows: &[f64]) -> Vec<Prediction> {
        self.predict_with_depths(rows, &vec![f64::NAN; rows.len() / self.features().len()])
    }

    /// The same with each row's cutoff depth in metres: 0 for none, and NaN where it is not known.
    /// A model that [takes the depth](Self::takes_depth) is then more accurate, and any other ignores it.
    ///
    /// # Panics
    /// Unless there is a whole row for each depth.
    pub fn predict_with_depths(&self, rows: &[f64], depths: &[f64]) -> Vec<Prediction> {
        let width = self.features().len();
        assert_eq!(rows.len(), depths.len() * width);
        let tiles = rows.par_chunks(TILE_ROWS * width);
        tiles
            .zip(depths.par_chunks(TILE_ROWS))
            .flat_map_iter(|(tile, depths)| self.predict_tile(tile, depths))
            .collect()
    }

    fn predict_tile(&self, rows: &[f64], depths: &[f64]) -> Vec<Prediction> {
        let Description {
            domain, cutoffs, ..
        } = &self.description;
        let mut answers = match cutoffs {
            Some(cutoffs) => self.unchecked_at_depths(cutoffs, rows, depths),
            None => self.unchecked(rows),
        };
        let rows = rows.chunks(self.features().len()).zip(depths);
        for (answer, (row, &depth)) in answers.iter_mut().zip(rows) {
            let of_depth = || cutoffs.as_ref()?.check(row, depth);
            if let Some(reason) = domain.check(row, answer.value).or_else(of_depth) {
                *answer = answer.outside(reason);
            }
        }
        answers
    }

    /// A cutoff of unknown depth gets the mean answer over the trained depths, and an interval that
    /// holds whichever of them it has.
    fn unchecked_at_depths(
        &self,
        cutoffs: &Cutoffs,
        rows: &[f64],
        depths: &[f64],
    ) -> Vec<Prediction> {
        let (mut fed, mut ends, mut unknown) = (rows.to_vec(), Vec::new(), Vec::new());
        let each = fed.chunks_mut(self.features().len()).zip(depths);
        for (index, (row, &depth)) in each.enumerate() {
            if Cutoffs::is_unknown(row, depth) {
                ends.extend(cutoffs.at_ends(row));
                unknown.push(index);
            }
            cutoffs.feed(row, depth);
        }
        fed.extend(ends);
        let mut answers = self.unchecked(&fed);
        let ends = answers.split_off(depths.len());
        for (index, [shallow, deep]) in unknown.into_iter().zip(ends.as_chunks().0) {
            let middle = &mut answers[index];
            middle.value = cutoffs.average(middle.value, [shallow.value, deep.value]);
            middle.low = middle.low.min(shallow.low).min(deep.low);
            middle.high = middle.high.max(shallow.high).max(deep.high);
        }
        answers
    }

    /// For rows as the network takes them, in range or not.
    fn unchecked(&self, rows: &[f64]) -> Vec<Prediction> {
        let factor = self.description.interval_factor.unwrap_or(f64::NAN);
        let least = match self.description.encoding.is_target_logarithmic() {
            true => 0.0,
            false => f64::MIN,
        };
        let answer = |[value, scale]: [f64; 2]| Prediction {
            value,
            low: (value - factor * scale).clamp(least, f64::MAX),
            high: value + factor * scale,
            out_of_range: None,
        };
        let values = self.values_and_scales(rows);
        values.into_iter().map(answer).collect()
    }

    /// Each row's target, and its interval's half-width before calibration.
    pub(super) fn values_and_scales(&self, rows: &[f64]) -> Vec<[f64; 2]> {
        let Description {
            encoding,
            remoteness,
            ..
        } = &self.description;
        let inputs = encoding.inputs(rows);
        let [outputs, spreads] = self
            .outputs(&inputs)
            .expect("the shapes were checked on loading");
        let rows = rows
            .chunks(encoding.features())
            .zip(inputs.chunks(encoding.width()));
        rows.zip(outputs.into_iter().zip(spreads))
            .map(|((row, inputs), (output, spread))| {
                let widening = remoteness
                    .as_ref()
                    .map_or(1.0, |far| far.widening(row, inputs));
                let value = encoding.target(row, output);
                [
                    value,
                    widening * encoding.unit(row, value) * f64::from(spread.exp()),
                ]
            })
            .collect()
    }

    fn outputs(&self, inputs: &[f32]) -> candle_core::Result<[Vec<f32>; 2]> {
        let width = self.network_inputs();
        let inputs = Tensor::from_slice(inputs, (inputs.len() / width, width), &Device::Cpu)?;
        let run = |module: &Mlp| module.forward(&inputs)?.flatten_all()?.to_vec1();
        Ok([run(&self.network)?, run(&self.spread)?])
    }
}
