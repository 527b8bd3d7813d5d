//! The mesh's estimated errors.

use analysis::Solution;
use analysis::accuracy::Reached;
use analysis::state::State;
use scenarios::model::Geometry;

use crate::exhibits::flow_unit;
use crate::page::number::{plain, significant};
use crate::page::{Listing, Report};

const GRADIENTS: [&str; 3] = ["Contact gradient", "Tip gradient", "Exit gradient"];

/// `None` if there is no estimate.
pub(super) fn table(solution: &Solution, state: &State) -> Option<Listing> {
    let (errors, mut table) = (
        state.error?,
        Listing::new(["Mesh error in", "At most about", "Share"]),
    );
    let mut row = |name: &str, error: Option<f64>, unit: &str, whole: Option<f64>, of: &str| {
        let Some(error) = error else { return };
        let size = format!("±{} {unit}", significant(error, 2));
        let share = whole
            .filter(|&whole| whole > 0.0)
            .map(|whole| percent(error / whole) + of);
        table.row([name, size.trim_end(), &share.unwrap_or_default()]);
    };
    let unit = flow_unit(&solution.flow);
    // A transient discharge can pass through zero.
    let later = solution.history.iter().skip(1);
    let largest = later.fold(state.discharge, |most, own| most.max(own.discharge));
    let of = state.moment.map_or("", |_| " of the largest");
    row("Discharge", Some(errors.discharge), unit, Some(largest), of);
    row(
        "Head at any probe",
        errors.head,
        "m",
        Some(solution.head_scale()),
        " of the net head",
    );
    row("Rg at any probe", errors.reduction, "", None, "");
    let values = state.contact.unwrap_or_default().gradients();
    for ((name, error), value) in GRADIENTS.into_iter().zip(errors.gradients()).zip(values) {
        row(name, error, "", value, "");
    }
    let heave = state.safety.heave.as_ref().map(|own| own.largest_gradient);
    row("Upward gradient", errors.heave_gradient, "", heave, "");
    Some(table)
}

/// A share, to two significant digits.
pub(super) fn percent(share: f64) -> String {
    format!("{}%", significant(100.0 * share, 2))
}

/// What became of a tolerance, if there was one.
pub(super) fn outcome(solution: &Solution) -> Option<String> {
    let Reached {
        asked,
        reached,
        met,
    } = solution.tolerance?;
    let (asked, refine) = (plain(100.0 * asked.share()), plain(solution.refine));
    Some(match (met, reached.map(percent)) {
        (true, _) => format!("The tolerance of {asked}% is met, at a refinement of {refine}."),
        (false, Some(reached)) => format!(
            "The tolerance of {asked}% is not met: errors reach {reached} at a refinement of {refine}, and a finer mesh is too large or does not converge."
        ),
        (false, None) => {
            format!("The tolerance of {asked}% is not met: the errors could not be estimated.")
        }
    })
}

/// Why there is no estimate.
pub(super) fn absence(solution: &Solution) -> &'static str {
    match solution.model.transient {
        Some(_) => "The mesh's error was not estimated. A transient run does that with --estimate.",
        None => {
            "The mesh's error was not estimated. Compare these figures with those of a finer mesh."
        }
    }
}

pub(super) fn add(report: &mut Report, solution: &Solution, state: &State) {
    let method = match (&solution.model.geometry, &solution.model.transient) {
        (Geometry::Mesh { .. }, None) => {
            "what quadratic elements would change, and the flow at the water table"
        }
        _ => "the change between this mesh and one whose elements differ twofold in size",
    };
    match table(solution, state) {
        Some(table) => report.table(&table, format!(
            "Estimated from {method}. About nine true errors in ten are smaller. Errors in the soils and the boundaries are not counted."
        )),
        None => report.paragraph(absence(solution)),
    };
    if let Some(outcome) = outcome(solution) {
        report.paragraph(outcome);
    }
}
