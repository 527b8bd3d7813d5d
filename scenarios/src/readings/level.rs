//! A column of water levels.

use fem3d::Series;
use tables::Entry;

use super::sheet::Sheet;
use crate::input::{InputError, rounded};

/// A level serves for readings within this many seconds of it.
const NEARLY_THEN: f64 = 1.5 * 86_400.0;
/// So does one that changes by less than this share of the net head across a gap.
const NEARLY_STILL: f64 = 0.002;
/// A level that is farther from the model's own than so many net heads, and so many metres, is on
/// another datum or is a slip.
const FARTHEST: [f64; 2] = [3.0, 30.0];

/// The recorded level of one body of water.
#[derive(Clone, Debug)]
pub struct Level {
    /// Its column's name.
    pub name: String,
    /// The boundaries that it stands on.
    pub boundaries: Vec<String>,
    /// Its elevation in the model for each row, with gaps bridged.
    pub by_row: Vec<f64>,
    pub(super) series: Series,
    /// Whether each row's is as good as read.
    pub(super) is_known: Vec<bool>,
}

impl Level {
    /// `None` if the column is empty.
    pub(super) fn read(
        sheet: &Sheet,
        column: usize,
        boundaries: Vec<String>,
        notes: &mut Vec<String>,
    ) -> Result<Option<Self>, InputError> {
        let (times, name) = (&sheet.clock.times, sheet.header(column).name.clone());
        let metres = sheet.metres(column).ok_or_else(|| {
            let unit = sheet.unit(column);
            sheet.column_error(
                column,
                format!("is in {unit:?}, but a level must be in m or ft"),
            )
        })?;
        let (mut read, mut words) = (vec![None; times.len()], Vec::new());
        for (row, entry) in sheet.entries(column)?.into_iter().enumerate() {
            match entry {
                Entry::Number(number) => read[row] = Some(number * metres - sheet.datum),
                Entry::Text(word) => words.push((row, word)),
                Entry::Missing => {}
            }
        }
        notes.extend(sheet.note_on_words(column, &words));
        check_range(sheet, column, &boundaries, &read)?;
        let points = (times.iter().zip(&read)).filter_map(|(&time, &level)| Some([time, level?]));
        let Ok(series) = Series::new(points.collect()) else {
            notes.push(format!(
                "{name} has no reading, and stays as the model has it"
            ));
            return Ok(None);
        };
        let still = NEARLY_STILL * sheet.file.model.greatest_net_head();
        let by_row = (times.iter().zip(read)).map(|(&time, own)| own.unwrap_or(series.at(time)));
        Ok(Some(Self {
            by_row: by_row.collect(),
            is_known: (times.iter().map(|&time| is_known(&series, time, still))).collect(),
            name,
            boundaries,
            series,
        }))
    }
}

fn is_known(series: &Series, time: f64, still: f64) -> bool {
    let (points, [low, high]) = (series.points(), series.range());
    let next = points.partition_point(|point| point[0] < time);
    let around = &points[next.saturating_sub(1)..points.len().min(next + 1)];
    high - low <= still
        || around
            .iter()
            .any(|own| (own[0] - time).abs() <= NEARLY_THEN)
        || matches!(around, [a, b] if (a[1] - b[1]).abs() <= still)
}

fn check_range(
    sheet: &Sheet,
    column: usize,
    boundaries: &[String],
    levels: &[Option<f64>],
) -> Result<(), InputError> {
    let model = &sheet.file.model;
    let mut own = (model.boundaries.iter()).filter(|own| boundaries.contains(&own.name));
    let usual = own
        .find_map(|own| own.level())
        .map_or(0.0, |own| own.at(0.0));
    let reach = f64::max(FARTHEST[0] * model.greatest_net_head(), FARTHEST[1]);
    let highest = sheet.file.dam().map_or(usual + reach, |dam| dam.height);
    let is_wrong = |level: f64| !(usual - reach..=highest).contains(&level);
    let Some(row) = levels.iter().position(|own| own.is_some_and(is_wrong)) else {
        return Ok(());
    };
    let fault = match sheet.file.dam() {
        Some(_) => format!("the dam stands from 0 to {} m", rounded(highest)),
        None => format!("the model's is {} m", rounded(usual)),
    };
    let problem = format!(
        "gives a level of {} m at {}, but {fault}; mend it or, in [readings], give as `datum` the elevation of the model's zero",
        rounded(levels[row].unwrap_or_default()),
        sheet.record.place(row),
    );
    Err(sheet.column_error(column, problem))
}
