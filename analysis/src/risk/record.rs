//! What is kept of the samples. It stops growing, so that memory is flat in their number.

use progress::{Cancelled, Progress, Tally};
use scenarios::Criterion;

use super::outcome::{Failures, Importance};
use super::scores::{FURTHEST, Scores};
use super::shares::shares;
use super::simulator::{Sample, Simulator};
use super::space::{Draw, Role, Stream};
use super::spread::Spread;

/// Spreads and shares are those of the first so many plain samples.
const MOST_KEPT: usize = 1 << 14;

/// So many samples are solved again with one field drawn afresh, to tell two fields' shares apart.
const MOST_REDRAWN: usize = 64;

/// What the shares of a variance are of.
#[derive(Clone, Copy, Debug)]
pub(super) enum Subject {
    /// The score at this position.
    Score(usize),
    /// The logarithm of the base case's discharge.
    Discharge,
}

#[derive(Default)]
pub(super) struct Record {
    pub samples: usize,
    pub plain: usize,
    pub failures: Failures,
    /// Each load case's quantities, by name.
    columns: Vec<Vec<(String, Vec<f64>)>>,
    /// Each plain sample's scores, and then the logarithm of its discharge.
    rows: Vec<Scores>,
}

fn row(sample: &Sample) -> Scores {
    let mut results = sample.cases[0].results.iter().flatten();
    let discharge =
        results.find_map(|(name, value)| value.filter(|_| name == Criterion::Discharge.key()));
    [sample.scores(), vec![discharge.map_or(f64::NAN, f64::ln)]].concat()
}

impl Subject {
    fn read(self, row: &Scores) -> Option<f64> {
        match self {
            Self::Score(position) => Some(row[position]).filter(|own| own.abs() < FURTHEST),
            Self::Discharge => row.last().copied().filter(|own| own.is_finite()),
        }
    }
}

impl Record {
    pub fn add(&mut self, sample: &Sample) {
        self.samples += 1;
        self.failures.add(sample);
        self.plain += usize::from(sample.role == Role::Plain);
        if sample.role != Role::Plain || self.plain > MOST_KEPT {
            return;
        }
        self.rows.push(row(sample));
        self.columns.resize(sample.cases.len(), Vec::new());
        for (columns, case) in self.columns.iter_mut().zip(&sample.cases) {
            for (index, (name, value)) in case.results.iter().flatten().enumerate() {
                if index == columns.len() {
                    columns.push((name.clone(), Vec::new()));
                }
                columns[index].1.extend(value);
            }
        }
    }

    /// For each load case.
    pub fn into_spreads(self) -> impl Iterator<Item = Vec<(String, Spread)>> {
        let spread = |(name, values)| Some((name, Spread::of(values)?));
        (self.columns.into_iter()).map(move |case| case.into_iter().filter_map(spread).collect())
    }

    /// How many standard deviations a subject's mean lies above 0.
    pub fn clearance(&self, subject: Subject) -> f64 {
        let values = self.rows.iter().filter_map(|row| subject.read(row));
        Spread::of(values.collect()).map_or(f64::INFINITY, |own| own.mean / own.sd)
    }

    /// The first samples again, once for each field, with that one drawn afresh. A lone field needs none.
    pub fn redrawn(
        &self,
        simulator: &Simulator,
        progress: &Progress,
    ) -> Result<Vec<Vec<Scores>>, Cancelled> {
        let (space, count) = (
            simulator.space,
            (self.rows.len() / 4).clamp(1, MOST_REDRAWN),
        );
        if space.fields < 2 {
            return Ok(vec![Vec::new(); space.fields]);
        }
        let tally = Tally::start(progress, "Fields", space.fields * count)?;
        let again = |field: usize| {
            let draws = (0..count).map(|index| {
                let mut draw = space.plain(index);
                draw.fields[field] = space.fields(Stream::Redrawn, index).swap_remove(field);
                draw
            });
            let draws: Vec<Draw> = draws.collect();
            Ok(simulator
                .solve_all(&draws, None, &tally)?
                .iter()
                .map(row)
                .collect())
        };
        (0..space.fields).map(again).collect()
    }

    /// From the largest share down. What the variables leave unexplained goes to the fields, in
    /// proportion to the change that each made when it was `redrawn`.
    pub fn importance(
        &self,
        subject: Subject,
        simulator: &Simulator,
        redrawn: &[Vec<Scores>],
    ) -> Option<Vec<Importance>> {
        let sample = |(index, row)| Some((simulator.space.variables_of(index), subject.read(row)?));
        let (mut shares, unexplained) = shares(&Vec::from_iter(
            self.rows.iter().enumerate().filter_map(sample),
        ))?;
        let change = |again: &Vec<Scores>| {
            let changes = self
                .rows
                .iter()
                .zip(again)
                .filter_map(|(a, b)| Some(subject.read(a)? - subject.read(b)?));
            changes.map(|own| own * own).sum::<f64>() + f64::MIN_POSITIVE
        };
        let (inputs, whole) = (simulator.inputs(), redrawn.iter().map(change).sum::<f64>());
        let fields = (shares.iter_mut().zip(inputs)).filter(|(_, input)| input.field.is_some());
        for ((share, _), again) in fields.zip(redrawn) {
            *share += unexplained * (change(again) / whole);
        }
        let ranked = inputs.iter().zip(shares).map(|(input, share)| Importance {
            path: input.path.clone(),
            share,
        });
        let mut ranked: Vec<Importance> = ranked.collect();
        ranked.sort_by(|a, b| b.share.total_cmp(&a.share));
        Some(ranked)
    }
}
