//! `[project]` and `[report]`: the title block, and what the drawings show.
//!
//! ```toml
//! [project]
//! title = "Mill Creek dam"
//! revision = 2
//! date = 2027-01-08
//!
//! [report]
//! planes = { z = [20, 150], y = 366 }
//! zoom = { x = [90, 160] }
//! vertical_exaggeration = 2
//! ```

use fem3d::Axis;
use meshing::extent;

use crate::input::Dimension::{Length, Ratio};
use crate::input::{Document, Fields, InputError, Value, rounded};
use crate::model::{Geometry, Model};

const AXES: [(&str, Axis); 3] = [("x", Axis::X), ("y", Axis::Y), ("z", Axis::Z)];
const MOST_PLANES: usize = 20;
const LONGEST_ENTRY: usize = 300;

/// How a file's results are presented. None of it changes them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Presentation {
    /// The title block.
    pub project: Project,
    /// What the drawings show.
    pub view: View,
}

/// The title block of a report. What the file leaves out is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    /// The works, or the job.
    pub title: String,
    /// Who made the calculation.
    pub author: String,
    /// Who checks it.
    pub checker: String,
    /// Its revision.
    pub revision: String,
    /// Its date, as the file writes it.
    pub date: String,
}

/// The user's choices for the drawings. The report chooses whatever is left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    /// For x, y and z, the places along that axis of the planes that are square to it.
    pub planes: [Vec<f64>; 3],
    /// For x, y and z, the range to show.
    pub zoom: [Option<[f64; 2]>; 3],
    /// The scale of heights over that of widths, in a section.
    pub vertical_exaggeration: Option<f64>,
}

impl Presentation {
    /// Reads the two tables of the file that describes `model`.
    pub fn read(document: &Document, model: &Model) -> Result<Self, InputError> {
        let top = document.top();
        let project = top.optional("project", |table| Project::read(&table))?;
        let view = top.optional("report", |table| View::read(&table, model))?;
        Ok(Self {
            project: project.unwrap_or_default(),
            view: view.unwrap_or_default(),
        })
    }
}

impl Project {
    fn read(value: &Value) -> Result<Self, InputError> {
        let table = value.table(&["title", "author", "checker", "revision", "date"])?;
        let entry = |key| table.optional(key, entry).map(Option::unwrap_or_default);
        Ok(Self {
            title: entry("title")?,
            author: entry("author")?,
            checker: entry("checker")?,
            revision: entry("revision")?,
            date: entry("date")?,
        })
    }
}

/// A bare date or number is kept as it was written, so that revision 1.10 is not 1.1.
fn entry(value: Value) -> Result<String, InputError> {
    let text = match value.is_list() || value.is_table() || value.is_text() {
        true => value.text()?,
        false => value.written(),
    };
    match text.chars().count() <= LONGEST_ENTRY {
        true => Ok(text.to_owned()),
        false => Err(value.error(format!("must be at most {LONGEST_ENTRY} characters long"))),
    }
}

impl View {
    fn read(value: &Value, model: &Model) -> Result<Self, InputError> {
        let table = value.table(&["planes", "zoom", "vertical_exaggeration"])?;
        let mut view = Self {
            vertical_exaggeration: table.optional("vertical_exaggeration", exaggeration)?,
            ..Self::default()
        };
        for (axis, places) in by_axis(&table, "planes")? {
            view.planes[axis as usize] = planes(&places, model, axis)?;
        }
        for (axis, range) in by_axis(&table, "zoom")? {
            view.zoom[axis as usize] = Some(zoom(&range, model, axis)?);
        }
        Ok(view)
    }
}

/// The entries of a table such as `{ x = …, z = … }`.
fn by_axis<'a>(parent: &Fields<'a>, key: &str) -> Result<Vec<(Axis, Value<'a>)>, InputError> {
    let table = parent.optional(key, |value| value.table(&AXES.map(|(name, _)| name)))?;
    let entry = |(name, axis)| Some((axis, table.as_ref()?.get(name)?));
    Ok(AXES.into_iter().filter_map(entry).collect())
}

fn exaggeration(value: Value) -> Result<f64, InputError> {
    match value.quantity(Ratio)? {
        factor @ 0.01..=1000.0 => Ok(factor),
        _ => Err(value.error("must be from 0.01 to 1000; 1 draws to scale")),
    }
}

fn planes(value: &Value, model: &Model, axis: Axis) -> Result<Vec<f64>, InputError> {
    if reach(model, Axis::Z).is_none() {
        return Err(value.problem("a 2D section is its own only plane; remove this"));
    }
    let items = value.list().unwrap_or_else(|_| vec![value.clone()]);
    if items.len() > MOST_PLANES {
        return Err(value.error(format!("must list at most {MOST_PLANES} planes")));
    }
    let ends @ [low, high] = reach(model, axis).unwrap_or_default();
    let place = |item: &Value| match item.quantity(Length)? {
        at if (low..=high).contains(&at) => Ok(at),
        _ => Err(item.error(format!("must cut {}", soil_between(ends)))),
    };
    items.iter().map(place).collect()
}

fn zoom(value: &Value, model: &Model, axis: Axis) -> Result<[f64; 2], InputError> {
    let ends @ [low, high] =
        reach(model, axis).ok_or_else(|| value.problem("a 2D section has no z; remove this"))?;
    let range @ [from, to] = extent(value.row([Length; 2], "from, to")?.into_iter());
    match to.min(high) - from.max(low) > 1e-6 * (high - low).max(to - from) {
        true => Ok(range),
        false => Err(value.error(format!("must take in some of {}", soil_between(ends)))),
    }
}

fn soil_between(ends: [f64; 2]) -> String {
    let [low, high] = ends.map(rounded);
    format!("the soil, which runs from {low} to {high} m")
}

/// The least and the greatest coordinate of the soil; `None` for the z of a 2D section.
fn reach(model: &Model, axis: Axis) -> Option<[f64; 2]> {
    match (&model.geometry, axis) {
        (Geometry::Mesh { mesh, .. }, Axis::Z) if mesh.is_plane() => None,
        (Geometry::Mesh { mesh, .. }, _) => Some(mesh.extent(axis)),
        (Geometry::Section { .. }, Axis::Z) => Some([0.0, model.length()?]),
        (Geometry::Section { .. }, _) => Some(model.drawing()?.extent()[axis as usize]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ModelFile;
    use crate::dam::Dam;

    fn read(starter: &str, tables: &str) -> Result<Presentation, InputError> {
        let file = ModelFile::from_document(&Document::parse("file.toml", starter)?, &[])?;
        Presentation::read(&Document::parse("file.toml", tables)?, &file.model)
    }

    #[test]
    fn bare_dates_and_numbers_stay_as_they_were_written() {
        let tables = "[project]\nTitle = ' Weir '\nrevision = 1.10\ndate = 2027-01-08";
        let project = read(Model::STARTER, tables).unwrap().project;
        let entries = [
            project.title,
            project.revision,
            project.date,
            project.author,
        ];
        assert_eq!(entries, ["Weir", "1.10", "2027-01-08", ""]);
    }

    #[test]
    fn planes_and_ranges_take_units_and_either_order() {
        let tables = "[report]\nplanes = { z = [20, '100 ft'], y = 1 }\nzoom.x = [90, 40]";
        let view = read(Dam::STARTER, tables).unwrap().view;
        assert_eq!(view.planes, [vec![], vec![1.0], vec![20.0, 30.48]]);
        assert_eq!(view.zoom, [Some([40.0, 90.0]), None, None]);
    }

    #[test]
    fn a_choice_that_would_draw_nothing_is_refused() {
        for (starter, tables, words) in [
            (Dam::STARTER, "report.planes.z = [5, -1]", "z[2] is -1"),
            (Dam::STARTER, "report.zoom.y = [400, 420]", "runs from"),
            (Dam::STARTER, "report.zoom.x = [5, 5]", "take in"),
            (Dam::STARTER, "report.vertical_exaggeration = 0", "0.01"),
            (Dam::STARTER, "project.auther = 'A'", "`author`"),
            (Dam::STARTER, "project.author = ['A']", "text in quotes"),
            (Model::STARTER, "report.planes.x = 5", "2D section"),
        ] {
            let message = read(starter, tables).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
    }
}
