//! A file's uncertain values in each of its load cases.

use super::{Input, Law, Uncertain};
use crate::ModelFile;
use crate::input::{InputError, Setting};

/// The files that `[uncertain]` stands for.
///
/// Where a load case sets an uncertain path, a `factor` or an `sd` scatters about the case's value,
/// with the same standard normal variable. A range has no centre to move, so the case's value stands.
#[derive(Clone, Debug)]
pub struct Scatter {
    file: ModelFile,
    uncertain: Uncertain,
    /// For each load case and input, what the case makes of it.
    cases: Vec<Vec<InCase>>,
}

#[derive(Clone, Copy, Debug)]
enum InCase {
    Inherited,
    Moved(Law),
    /// It is not a number if the case has removed it.
    Fixed(f64),
}

impl Scatter {
    /// That of the file's own table.
    pub fn new(file: &ModelFile) -> Result<Self, InputError> {
        // A case has set a path if it does not inherit a value that nobody would write.
        const ODD: f64 = 1.234_567e-7;
        let uncertain = file.uncertain()?;
        let inputs = &uncertain.inputs;
        let mut cases = vec![vec![InCase::Inherited; inputs.len()]];
        let odd = uncertain.settings(&vec![ODD; inputs.len()]);
        file.with_by_case(&odd, |_, document| {
            let read =
                |input: &Input| input.in_case(document.number(&input.path, input.dimension), ODD);
            cases.push(inputs.iter().map(read).collect());
            Vec::new()
        })?;
        let file = file.clone();
        Ok(Self {
            file,
            uncertain,
            cases,
        })
    }

    /// Its uncertain values.
    pub fn inputs(&self) -> &[Input] {
        &self.uncertain.inputs
    }

    /// The file where the inputs' standard normal variables are `z`.
    pub fn at(&self, z: &[f64]) -> Result<ModelFile, InputError> {
        (self.file).with_by_case(&self.uncertain.settings(z), |case, _| {
            let inputs = self.inputs().iter().zip(&self.cases[case]).zip(z);
            let moved = inputs.filter_map(|((input, own), &z)| match own {
                InCase::Moved(law) => Some(Setting::number(&input.path, law.at(z))),
                InCase::Inherited | InCase::Fixed(_) => None,
            });
            moved.collect()
        })
    }

    /// Each input's value there, in the load case at this position.
    pub fn values(&self, case: usize, z: &[f64]) -> Vec<f64> {
        let inputs = self.inputs().iter().zip(&self.cases[case]).zip(z);
        let values = inputs.map(|((input, own), &z)| match *own {
            InCase::Inherited => input.law.at(z),
            InCase::Moved(law) => law.at(z),
            InCase::Fixed(value) => value,
        });
        values.collect()
    }
}

impl Input {
    /// From its `value` in a case of the file at `z`.
    fn in_case(&self, value: Option<f64>, z: f64) -> InCase {
        match (value, self.law) {
            (Some(value), law) if value == law.at(z) => InCase::Inherited,
            (Some(mean), Law::Normal { sd, .. }) => InCase::Moved(Law::Normal { mean, sd }),
            (Some(median), Law::Lognormal { factor, .. }) => {
                InCase::Moved(Law::Lognormal { median, factor })
            }
            (value, _) => InCase::Fixed(value.unwrap_or(f64::NAN)),
        }
    }
}
