//! Samples from the datasets of a study of one file, whose inputs are its varied paths.

use std::collections::{BTreeSet, HashMap};

use dataset::{BASE_KEY, Input, LOAD_CASE, SAMPLE};
use scenarios::LoadCase;
use scenarios::input::suggestion;
use surrogate::{Kind, Role, Samples};
use tables::Table;

use super::{DataError, DataOptions, LeftOut, TrainingData, choices};

/// Without its metadata, a column whose greatest value is this many times its least is a logarithm.
const LOG_SPAN: f64 = 10.0;

/// What a table's samples vary; `None` unless it is such a study's. One that another program has
/// saved again has lost its metadata, but a path still has a dot in it.
pub(crate) fn inputs_of(table: &Table) -> Option<Vec<Input>> {
    if let Some(inputs) = Input::all_of(table) {
        return Some(inputs);
    }
    let is_result = |name: &str| {
        ["head_", "flow_", "force_"]
            .iter()
            .any(|own| name.starts_with(own))
    };
    let paths = table
        .names()
        .filter(|name| name.contains('.') && !is_result(name));
    let inputs = paths.map(|path| {
        let (is_log, choices) = match table.numbers(path) {
            Ok(numbers) => {
                let [least, most] =
                    [f64::min, f64::max].map(|pick| numbers.iter().flatten().copied().reduce(pick));
                (
                    least
                        .zip(most)
                        .is_some_and(|(least, most)| most >= LOG_SPAN * least),
                    Vec::new(),
                )
            }
            Err(_) => (
                false,
                choices::distinct(table.texts(path).into_iter().flatten()),
            ),
        };
        Input {
            path: path.into(),
            is_log,
            choices,
            ..Input::default()
        }
    });
    let inputs = (table.has(SAMPLE) && table.has(LOAD_CASE)).then(|| Vec::from_iter(inputs));
    inputs.filter(|inputs| !inputs.is_empty())
}

impl DataOptions {
    pub(super) fn of_study(
        &self,
        tables: &[Table],
        varied: &[Input],
    ) -> Result<TrainingData, DataError> {
        check_alike(tables)?;
        let target = self.target_of(&tables[0], varied)?;
        let cases = self.load_cases(tables)?;
        let mut features: Vec<&str> = match self.features.is_empty() {
            true => varied.iter().map(|input| input.path.as_str()).collect(),
            false => self.features.iter().map(|name| name.trim()).collect(),
        };
        features.retain(|name| {
            !name.eq_ignore_ascii_case(LOAD_CASE) && !name.eq_ignore_ascii_case(&target)
        });
        let mut kinds: Vec<Kind> = features.iter().map(|name| kind_of(name, tables)).collect();
        let paths = features.len();
        if cases.len() > 1 {
            features.push(LOAD_CASE);
            kinds.push(Kind::Choice(cases.clone()));
        }

        let (mut inputs, mut targets, mut groups, mut wanted) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        let mut known: HashMap<Vec<u64>, u32> = HashMap::new();
        for table in tables {
            let columns = (features.iter().zip(&kinds))
                .map(|(name, kind)| choices::values(table, name, kind));
            let columns = columns.collect::<Result<Vec<_>, _>>()?;
            let ids = self
                .group
                .as_ref()
                .map(|name| table.groups(name))
                .transpose()?;
            let rows = table
                .numbers(&target)?
                .into_iter()
                .zip(table.texts(LOAD_CASE)?);
            for (row, (target, case)) in rows.enumerate() {
                if !case.is_some_and(|case| cases.contains(&case)) {
                    continue;
                }
                wanted += 1;
                let values: Option<Vec<f64>> = columns.iter().map(|column| column[row]).collect();
                let Some((values, target)) = values.zip(target) else {
                    continue;
                };
                // The load cases of one sample stay together, as does a sample that is in two tables.
                let key = match &ids {
                    Some(ids) => ids[row].into_iter().map(u64::from).collect(),
                    None => values[..paths]
                        .iter()
                        .map(|value| value.to_bits())
                        .collect(),
                };
                let next = known.len() as u32;
                groups.push(*known.entry(key).or_insert(next));
                inputs.extend(values);
                targets.push(target);
            }
        }
        if targets.is_empty() {
            return Err(DataError::EmptyTarget(target));
        }
        let is_used = |input: &&Input| {
            let mut used = features.iter().copied().chain([target.as_str()]);
            used.any(|name| name.eq_ignore_ascii_case(&input.path))
        };
        let left_out = varied.iter().filter(|input| !is_used(input));
        let samples = Samples::new(&features, &target, &inputs, &targets, Some(&groups))?;
        Ok(TrainingData {
            left_out: left_out
                .map(|input| LeftOut::new(&input.path, Role::Input))
                .collect(),
            is_of_one_file: true,
            load_case: (cases.len() == 1).then(|| cases[0].clone()),
            ..TrainingData::new(samples.with_kinds(kinds), wanted)
        })
    }

    /// As the table spells it.
    fn target_of(&self, table: &Table, varied: &[Input]) -> Result<String, DataError> {
        let wanted = self.target.as_deref().unwrap_or_default();
        if let Some(name) = table.names().find(|name| name.eq_ignore_ascii_case(wanted)) {
            return Ok(name.into());
        }
        let others = [SAMPLE, LOAD_CASE, "status", "reason"];
        let results = table
            .names()
            .filter(|name| !others.contains(name) && varied.iter().all(|own| own.path != *name));
        let results: Vec<&str> = results.collect();
        Err(match self.target {
            None => DataError::NoTarget(results.join(", ")),
            Some(_) => DataError::Unknown {
                what: "result",
                name: wanted.into(),
                fix: suggestion(wanted, &results),
            },
        })
    }

    /// Those to learn, with the base case first.
    fn load_cases(&self, tables: &[Table]) -> Result<Vec<String>, DataError> {
        let columns = tables.iter().map(|table| table.texts(LOAD_CASE));
        let mut cases = choices::distinct(
            columns
                .collect::<Result<Vec<_>, _>>()?
                .into_iter()
                .flatten(),
        );
        cases.sort_by_key(|name| name != LoadCase::BASE);
        let Some(wanted) = &self.load_case else {
            return Ok(cases);
        };
        match choices::position(&cases, wanted) {
            Some(index) => Ok(vec![cases.swap_remove(index)]),
            None => Err(DataError::Unknown {
                what: "load case",
                name: wanted.clone(),
                fix: suggestion(wanted, &cases),
            }),
        }
    }
}

/// Rows can be pooled only if nothing tells them apart but their inputs.
fn check_alike(tables: &[Table]) -> Result<(), DataError> {
    let paths = |table| {
        let paths = inputs_of(table)?
            .into_iter()
            .map(|input| input.path.to_lowercase());
        Some(BTreeSet::from_iter(paths))
    };
    let bases = BTreeSet::from_iter(tables.iter().flat_map(|table| table.metadata(BASE_KEY)));
    match bases.len() <= 1 && tables.iter().all(|other| paths(other) == paths(&tables[0])) {
        true => Ok(()),
        false => Err(DataError::OtherStudies),
    }
}

fn kind_of(name: &str, tables: &[Table]) -> Kind {
    let inputs = tables.iter().flat_map(inputs_of).flatten();
    let own: Vec<Input> = inputs
        .filter(|input| input.path.eq_ignore_ascii_case(name))
        .collect();
    match own.first() {
        Some(input) if !input.choices.is_empty() => {
            let columns = tables.iter().flat_map(|table| table.texts(name));
            Kind::Choice(choices::distinct(columns.flatten()))
        }
        _ if own.iter().any(|input| input.is_log) => Kind::Logarithm,
        _ => Kind::Plain,
    }
}
