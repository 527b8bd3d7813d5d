//! What a sweep solves: a [`Study`] of a family of dams, each with several wraparound lengths, or
//! a [`Variation`] of any one file.
//!
//! ```
//! use scenarios::study::Study;
//!
//! let cases = Study::load("paper")?.with_heights(&[40.0])?.with_dams(10)?.cases()?;
//! assert_eq!(cases.len(), 10);
//! assert_eq!(cases[0].scenarios.len(), 7);
//! # Ok::<(), scenarios::input::InputError>(())
//! ```

mod any;
mod draw;
mod factor;
mod family;
mod file;
mod hypercube;
#[cfg(test)]
mod tests;
mod variation;
mod zones;

use std::path::Path;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

pub use any::AnyStudy;
pub use variation::{Values, Variation, Varied};

use crate::dam::{Dam, HEIGHTS};
use crate::input::{Document, InputError, Place, rounded, suggestion};
use factor::Spread;
use family::Family;

/// The most dams that a study may have, over all its heights.
pub const MAX_DAMS: usize = 200_000;

/// The most scenarios that a study may have.
pub const MAX_SCENARIOS: usize = 1_000_000;

const BUILT_IN: [(&str, &str); 2] = [
    ("paper", include_str!("../../studies/paper.toml")),
    ("continuous", include_str!("../../studies/continuous.toml")),
];

/// A family of dams, read and checked.
#[derive(Clone, Debug)]
pub struct Study {
    name: String,
    seed: u64,
    heights: Vec<f64>,
    dams: usize,
    family: Family,
    places: file::Places,
    text: String,
}

/// One dam of a study.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// The height in millimetres, followed by six digits that count the dams of that height.
    pub dam_id: u64,
    /// The dam, with a wraparound of its own width and no length.
    pub dam: Dam,
    /// The preset of its embankment soil, or `custom`.
    pub soil_name: String,
    /// The same for its foundation; `None` on rock.
    pub foundation_name: Option<String>,
    /// What tells its zones' outlines from those of another study; `None` without any.
    pub zone_layout: Option<String>,
    /// Its wraparounds, from short to long.
    pub scenarios: Vec<Scenario>,
}

/// One wraparound of one dam.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scenario {
    /// The dam's id, followed by two digits that count its wraparounds.
    pub id: u64,
    /// The wraparound's length.
    pub length: f64,
}

impl Study {
    /// A commented file to start from.
    pub const STARTER: &str = include_str!("../../starters/study.toml");

    /// The built-in study `paper` or `continuous`, or else the study in the file of that name.
    pub fn load(name: impl AsRef<Path>) -> Result<Self, InputError> {
        Self::from_document(&document(name.as_ref())?)
    }

    /// Interprets a parsed file. Refuses any level that no feasible dam could have.
    pub fn from_document(document: &Document) -> Result<Self, InputError> {
        let study = file::read(document)?;
        draw::check_landmarks(&study.family).map_err(|error| study.places.locate(&error))?;
        Ok(study)
    }

    /// The same study at other heights.
    pub fn with_heights(self, heights: &[f64]) -> Result<Self, InputError> {
        let heights = check_heights(heights).map_err(|problem| self.error(problem))?;
        Ok(Self { heights, ..self })
    }

    /// The same study with `dams` dams of each height.
    pub fn with_dams(self, dams: usize) -> Result<Self, InputError> {
        if !(1..=MAX_DAMS).contains(&dams) {
            return Err(self.error(format!(
                "the number of dams is {dams} but must be from 1 to {MAX_DAMS}"
            )));
        }
        Ok(Self { dams, ..self })
    }

    /// The same study with another draw of its dams.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The name in the file, or else the file's own.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The seed of the draw.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The heights, from low to high.
    pub fn heights(&self) -> &[f64] {
        &self.heights
    }

    /// How many dams each height has.
    pub fn dams_per_height(&self) -> usize {
        self.dams
    }

    /// The file as it was read, before any change of heights, dams or seed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether `dam` lies within the study's heights and ranges, whatever its wraparound's length.
    pub fn spans(&self, dam: &Dam) -> bool {
        (self.heights[0]..=self.heights[self.heights.len() - 1]).contains(&dam.height)
            && self.family.spans(dam)
    }

    /// Draws the dams, in order of their ids. Those of one height do not depend on the other heights.
    pub fn cases(&self) -> Result<Vec<Case>, InputError> {
        let dams = self.dams * self.heights.len();
        let scenarios = dams * self.family.lengths.1;
        if dams > MAX_DAMS || scenarios > MAX_SCENARIOS {
            return Err(self.error(format!(
                "the study has {dams} dams and {scenarios} scenarios, and the limits are {MAX_DAMS} and \
                 {MAX_SCENARIOS}; sweep fewer dams or heights at a time"
            )));
        }
        let mut cases = Vec::with_capacity(dams);
        for &height in &self.heights {
            let rng = &mut draw::stream(self.seed, millimetres(height));
            let rows = draw::dams(&self.family, height, self.dams, rng).ok_or_else(|| {
                let fix = "ask for fewer dams, or add levels";
                self.error(format!(
                    "the study does not have {} different feasible dams; {fix}",
                    self.dams
                ))
            })?;
            for (values, dam_id) in rows.iter().zip(millimetres(height) * 1_000_000..) {
                let mut dam = self
                    .family
                    .dam(values, height)
                    .expect("drawn dams are feasible");
                dam.wraparound.length = 0.0;
                let lengths = self.lengths(height, rng).into_iter().zip(dam_id * 100..);
                let scenarios = lengths
                    .map(|(length, id)| Scenario { id, length })
                    .collect();
                cases.push(Case {
                    dam_id,
                    dam,
                    soil_name: self.family.fill_name(values).into(),
                    foundation_name: self.family.foundation_name(values).map(Into::into),
                    zone_layout: self.family.zone_layout(),
                    scenarios,
                });
            }
        }
        // A zone that is drawn outside the soil shows only in a whole model.
        if let Some(case) = cases.first().filter(|case| !case.dam.zones.is_empty()) {
            case.dam.model_at(self.places.study.clone())?;
        }
        Ok(cases)
    }

    /// All the levels, or one length from each equal part of the range.
    fn lengths(&self, height: f64, rng: &mut ChaCha8Rng) -> Vec<f64> {
        let (factor, count) = &self.family.lengths;
        let length = |i: usize| match &factor.spread {
            Spread::Levels(levels) => levels[i],
            Spread::Range { .. } => factor.at((i as f64 + rng.random::<f64>()) / *count as f64),
        };
        (0..*count)
            .map(length)
            .map(|length| self.family.scaled(length, height))
            .collect()
    }

    fn error(&self, problem: String) -> InputError {
        Place {
            line: None,
            ..self.places.study.clone()
        }
        .error(problem)
    }
}

/// The built-in study of that name, or else the file.
fn document(path: &Path) -> Result<Document, InputError> {
    let word = path.to_string_lossy();
    let mut built_in = BUILT_IN.iter();
    if let Some((name, text)) = built_in.find(|(name, _)| name.eq_ignore_ascii_case(&word)) {
        return Document::parse(name, text);
    }
    if !word.contains(['.', '/', '\\']) && !path.exists() {
        let fix = suggestion(&word, &BUILT_IN.map(|(name, _)| name));
        return Err(
            Place::named(word).error(format!("there is no such file or built-in study; {fix}"))
        );
    }
    Document::read(path)
}

fn millimetres(height: f64) -> u64 {
    (height * 1000.0).round() as u64
}

/// The heights in rising order, or what is wrong with them.
fn check_heights(heights: &[f64]) -> Result<Vec<f64>, String> {
    if let Some(&height) = heights.iter().find(|height| !HEIGHTS.contains(height)) {
        let (least, most) = HEIGHTS.into_inner();
        return Err(format!(
            "a height is {} but must be from {least} to {most} m",
            rounded(height)
        ));
    }
    let mut sorted = heights.to_vec();
    sorted.sort_by(f64::total_cmp);
    match sorted
        .windows(2)
        .find(|pair| millimetres(pair[0]) == millimetres(pair[1]))
    {
        Some(pair) => Err(format!(
            "the height {} is listed twice; keep one",
            rounded(pair[0])
        )),
        None if sorted.is_empty() => Err("give at least one height".into()),
        None => Ok(sorted),
    }
}
