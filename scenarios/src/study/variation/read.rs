//! Reading `[study]` and `[vary]`.

use rand::RngExt;

use super::{Values, Variation, Varied};
use crate::ModelFile;
use crate::input::{Document, InputError, Setting, Value};
use crate::study::factor::{Factor, Measure, items};
use crate::study::file::name_and_seed;
use crate::study::{MAX_SCENARIOS, draw};

const MAX_INPUTS: usize = 100;

/// How many samples must all refuse a value before it is taken for a mistake.
const TRIES: usize = 30;

impl Variation {
    /// Whether `document` is meant as such a study, and not as a family of dams.
    pub(crate) fn is_in(document: &Document) -> bool {
        document.has("vary") || document.at("study.base").is_some()
    }

    /// Interprets a parsed file, and reads its base with `settings` in place of that file's values.
    /// Refuses any level, or end of a range, that no sample could have.
    pub fn from_document(document: &Document, settings: &[Setting]) -> Result<Self, InputError> {
        let root = document.root(&["study", "vary"])?;
        let keys = ["name", "seed", "samples", "base", "base_text"];
        let header = root.required("study")?.table(&keys)?;
        let named = header.required("base")?;
        let path = document.resolve(named.text()?);
        let base = match header.optional("base_text", |value| value.text())? {
            Some(text) => Document::parse(&path, text)?,
            None => Document::read(&path).map_err(|error| match error {
                InputError::Unreadable { .. } => named.problem(error),
                error => error,
            })?,
        };
        if base.has("study") {
            return Err(named.error("must name a dam file or a model file, not a study"));
        }
        let base = ModelFile::from_document(&base, settings)?;
        let entries = entries(&root.required("vary")?, settings)?;
        let inputs = (entries.iter()).map(|(path, value)| Varied::read(&base, path, value));
        let (name, seed) = name_and_seed(document, &header)?;
        let study = Self {
            inputs: inputs.collect::<Result<_, _>>()?,
            document: document.clone(),
            samples: 1,
            name,
            seed,
            base,
        };
        study.check_landmarks(&entries)?;
        let samples = match study
            .combinations()
            .filter(|_| header.get("samples").is_none())
        {
            Some(all) => all,
            None => header.required("samples")?.count(1..=MAX_SCENARIOS)?,
        };
        study.with_samples(samples)
    }

    fn check_landmarks(&self, entries: &[(String, Value)]) -> Result<(), InputError> {
        let rng = &mut draw::stream(0, 0);
        let mut first = None;
        for (index, (input, (_, written))) in self.inputs.iter().zip(entries).enumerate() {
            for landmark in input.factor.landmarks() {
                // The end of one range may fit only the end of another.
                let attempts = (0..TRIES).map_while(|attempt| {
                    let corner = self.inputs.iter().map(|own| {
                        let landmarks = own.factor.landmarks();
                        landmarks[rng.random_range(0..landmarks.len())]
                    });
                    let mut values = match attempt {
                        0 => self.middle(),
                        _ => corner.collect(),
                    };
                    values[index] = landmark;
                    self.file(&values).err()
                });
                let errors: Vec<_> = attempts.collect();
                if errors.len() < TRIES {
                    continue;
                }
                let fault =
                    written.problem(format!("one of these values fits no sample: {}", errors[0]));
                if errors[0].to_string().contains(&input.path) {
                    return Err(fault);
                }
                first.get_or_insert(fault);
                break;
            }
        }
        first.map_or(Ok(()), Err)
    }
}

/// Each path of `[vary]`, and what is written for it.
fn entries<'a>(
    table: &Value<'a>,
    settings: &[Setting],
) -> Result<Vec<(String, Value<'a>)>, InputError> {
    let entries = factors("", table);
    if entries.is_empty() {
        return Err(table.problem(
            "give a line for each path, such as \"dam.soil.ks\" = { min = 1e-8, max = 1e-6, log = true }",
        ));
    }
    for (index, (path, value)) in entries.iter().enumerate() {
        let is_same = |other: &str| other.eq_ignore_ascii_case(path);
        if index == MAX_INPUTS {
            return Err(value.problem(format!("the limit is {MAX_INPUTS} paths")));
        }
        if entries[..index].iter().any(|(other, _)| is_same(other)) {
            return Err(value.problem("this path is given twice; keep one"));
        }
        if settings.iter().any(|setting| is_same(setting.path())) {
            return Err(value.problem("this path is both varied and set; keep one"));
        }
    }
    Ok(entries)
}

/// A path need not be in quotes, so any table but a factor's own is a part of one.
fn factors<'a>(start: &str, table: &Value<'a>) -> Vec<(String, Value<'a>)> {
    let is_bound = |key: &str| {
        ["min", "max", "levels"]
            .iter()
            .any(|own| own.eq_ignore_ascii_case(key))
    };
    let within = |(key, value): (&str, Value<'a>)| match value.entries().next().is_none()
        || value.entries().any(|(key, _)| is_bound(key))
    {
        true => vec![(format!("{start}{key}"), value)],
        false => factors(&format!("{start}{key}."), &value),
    };
    table.entries().flat_map(within).collect()
}

impl Varied {
    fn read(base: &ModelFile, path: &str, value: &Value) -> Result<Self, InputError> {
        let (kind, factor) = match base.dimension_of(Setting::new(path, "…")?) {
            Ok(dimension) => {
                let measure = match path.to_ascii_lowercase().ends_with("_slope") {
                    true => Measure::Slope,
                    false => Measure::Of(dimension),
                };
                (
                    Values::Numbers(dimension),
                    Factor::read(value, measure, "none")?,
                )
            }
            Err(error) if value.is_table() => return Err(value.problem(problem_of(error))),
            Err(_) => {
                let choices = choices(path, value)?;
                let positions = (0..choices.len()).map(|index| index as f64).collect();
                (Values::Choices(choices), Factor::levels(positions))
            }
        };
        Ok(Self {
            path: path.to_owned(),
            kind,
            factor,
        })
    }
}

fn choices(path: &str, value: &Value) -> Result<Vec<(String, Setting)>, InputError> {
    let mut choices: Vec<(String, Setting)> = Vec::new();
    for item in items(value)? {
        let words: Vec<&str> = (item.text().unwrap_or(item.written()).split_whitespace()).collect();
        let label = words.join(" ");
        if choices.iter().any(|(other, _)| *other == label) {
            return Err(item.error("that level is already listed"));
        }
        choices.push((label, Setting::new(path, item.written())?));
    }
    Ok(choices)
}

/// What is wrong, without the place in the base that the path led to.
fn problem_of(error: InputError) -> String {
    match error {
        InputError::Invalid { problem, .. } => problem,
        other => other.to_string(),
    }
}
