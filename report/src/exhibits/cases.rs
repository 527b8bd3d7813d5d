//! The load cases beside the one that a report shows in full.

use analysis::{AnalysisError, Options, Solution, Solver};
use scenarios::{LoadCase, ModelFile};

use super::{Drawings, Exports, Plane, checks, flow_unit, inputs};
use crate::folder::RecordError;
use crate::page::Report;
use crate::page::number::significant;

/// Their sections of a report. Each case is solved, drawn and let go, so memory does not grow with them.
pub struct OtherCases {
    pub sections: Report,
    /// The names of those that miss a limit or cannot be solved.
    pub failed: Vec<String>,
    /// The base case, if it is among them, since the inputs are drawn as built.
    pub base: Option<Solution>,
}

/// How the other cases are solved, and what is said of them.
pub struct Request<'a> {
    pub file: &'a ModelFile,
    /// The case that the report shows in full.
    pub shown: &'a str,
    /// The wraparound's.
    pub length: f64,
    pub options: &'a Options,
    /// Whether each case is held against its limits. A design does that itself.
    pub is_judged: bool,
}

impl Request<'_> {
    pub fn solve(&self, exports: &mut Exports) -> Result<OtherCases, RecordError> {
        let (mut sections, mut failed) = (Report::new("", ""), Vec::new());
        let mut base = None;
        let cases = self.file.load_cases.iter().enumerate();
        for (number, case) in cases.filter(|(_, case)| case.name != self.shown) {
            let all = Some(self.file.load_cases.len());
            self.options.progress.report("Load cases", number, all)?;
            let changes = match inputs::changes(case) {
                none if none.is_empty() => "This is the model as the file gives it.".to_owned(),
                changes => format!("Changed from the base case: {changes}."),
            };
            sections.section(format!("Load case “{}”", case.name));
            match Solver::new(&case.model, self.options).and_then(|mut own| own.solve(self.length))
            {
                Ok(solution) => {
                    let path = Exports::case_name(number);
                    let section = Plane::main(self.file, &solution).cut(&solution.flow);
                    exports.add(case.name.clone(), &path, &section)?;
                    let (discharge, unit) = (
                        significant(solution.flow.discharge(), 3),
                        flow_unit(&solution.flow),
                    );
                    sections.paragraph(format!(
                        "{changes} The steady discharge is {discharge} {unit}. {} The pore pressures are in {path}.",
                        checks::heave_sentence(&solution)
                    ));
                    if self.is_judged && !judge(&mut sections, case, &solution) {
                        failed.push(case.name.clone());
                    }
                    let drawings = Drawings::new(self.file, &solution);
                    drawings.add_main_flow_net(&mut sections);
                    drawings.add_other_sections(&mut sections);
                    drawings.add_pore_pressures(&mut sections, "");
                    if number == 0 {
                        base = Some(solution);
                    }
                }
                Err(AnalysisError::Cancelled(cause)) => return Err(cause.into()),
                Err(cause) => {
                    sections.paragraph(format!("{changes} It could not be solved: {cause}."));
                    failed.push(case.name.clone());
                }
            }
        }
        Ok(OtherCases {
            sections,
            failed,
            base,
        })
    }
}

/// Adds how a case stands against its limits, and says whether it meets them.
fn judge(report: &mut Report, case: &LoadCase, solution: &Solution) -> bool {
    if let Some(table) = checks::verdicts(solution, &case.limits) {
        report.table(
            &table,
            "Its limits, with no allowance for the mesh's error.",
        );
    }
    meets_limits(case, solution)
}

/// A limit that cannot be read is not met.
pub fn meets_limits(case: &LoadCase, solution: &Solution) -> bool {
    let verdicts = solution.judged(&case.limits).checks;
    verdicts.iter().all(|own| own.met == Some(true))
}
