//! Files for the next program: pore pressures for slope stability, and the section for CAD.

mod drawing;

use std::path::Path;

use analysis::Solution;
use fem3d::{Polyline, Slice, UNIT_WEIGHT_OF_WATER};
use scenarios::ModelFile;
use tables::{Column, Table, WriteError};

use super::Plane;
use crate::page::number::rounded;

const PORE_PRESSURE: &str = "pore_pressure.csv";
const SECTION: &str = "section.dxf";

/// Writes the main section of a solution, and that of each time or load case beside it.
pub struct Exports<'a> {
    file: &'a ModelFile,
    folder: &'a Path,
    /// Each time or load case so far, by its name.
    phreatic_lines: Vec<(String, Vec<Polyline>)>,
}

impl<'a> Exports<'a> {
    pub fn new(file: &'a ModelFile, folder: &'a Path) -> Self {
        let phreatic_lines = Vec::new();
        Self {
            file,
            folder,
            phreatic_lines,
        }
    }

    /// The files of the solution itself, and of each load case.
    pub fn names(file: &ModelFile) -> impl Iterator<Item = String> {
        let own = [PORE_PRESSURE, SECTION].map(str::to_owned);
        own.into_iter()
            .chain((0..file.load_cases.len()).map(Self::case_name))
    }

    /// The file of an output time, where the start is 0.
    pub fn step_name(step: usize) -> String {
        format!("pore_pressure/{step:04}.csv")
    }

    /// The file of a load case, where the base case is 0.
    pub fn case_name(case: usize) -> String {
        format!("pore_pressure/case-{case}.csv")
    }

    /// Writes the pore pressures of a time or a load case to `path`, and keeps its phreatic line.
    pub fn add(&mut self, name: String, path: &str, section: &Slice) -> Result<(), WriteError> {
        self.phreatic_lines.push((name, section.phreatic_lines()));
        pore_pressures(section).write(self.folder.join(path))
    }

    /// The phreatic lines that were added, in order.
    pub fn phreatic_lines(&self) -> &[(String, Vec<Polyline>)] {
        &self.phreatic_lines
    }

    /// Writes the pore pressures of `solution`, and its section with every phreatic line.
    pub fn finish(&self, solution: &Solution) -> Result<(), WriteError> {
        let plane = Plane::main(self.file, solution);
        let section = plane.cut(&solution.flow);
        pore_pressures(&section).write(self.folder.join(PORE_PRESSURE))?;
        let sheet = drawing::of(solution, plane, &section, &self.phreatic_lines);
        tables::write_file_with(&self.folder.join(SECTION), |out| sheet.write(out))
    }
}

/// To a micrometre and a pascal, from left to right and from the bottom up.
fn pore_pressures(section: &Slice) -> Table {
    let row = |([x, y], head): ([f64; 2], f64)| {
        [
            rounded(x, 6),
            rounded(y, 6),
            rounded(head * UNIT_WEIGHT_OF_WATER, 3),
        ]
    };
    let mut rows = Vec::from_iter(section.pressure_heads().samples().into_iter().map(row));
    rows.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    rows.dedup_by_key(|&mut [x, y, _]| [x, y]);
    let columns = ["x", "y", "u"].into_iter().enumerate();
    columns.fold(Table::new(), |table, (i, name)| {
        table.with(name, Column::numbers(rows.iter().map(|row| row[i])))
    })
}
