//! `report.html` for one run.

use pinn2d::Score;
use pipeline::pinn::{FiniteElements, PinnRecipe, PinnRun};

use super::Meshes;
use super::figures::{self, FLOW_CHANNELS, HEAD_DROPS};
use super::text::{dam_name, training_facts};
use crate::page::number::{MISSING, count, fixed, scientific, significant};
use crate::page::{Listing, Report, Verdict};

pub fn build(run: &PinnRun, solved: &Meshes) -> Report {
    let meshes = solved.as_deref().unwrap_or_default();
    let elements = meshes.last();
    let mut report = Report::new(
        "Free surface by a physics-informed network",
        format!("Rectangular dam, {}", dam_name(&run.dam)),
    );
    let accuracy = format!(
        "Against the exact solution, which training never sees, the surface's relative L2 error is {} and the discharge's {}.",
        scientific(run.score.relative_l2, 1),
        scientific(run.discharge_error().abs(), 1)
    );
    if run.converged {
        let headline = format!(
            "The surface exits at a height of {}, and the discharge is {} k",
            significant(run.exit_height, 4),
            significant(run.discharge, 4)
        );
        report.verdict(Verdict::Pass, headline, accuracy);
    } else {
        report.verdict(
            Verdict::Fail,
            "Training has not converged: do not use these figures",
            accuracy,
        );
    }

    report.section("Flow net").figure(
        &figures::flow_net(run),
        format!("The network's head in {HEAD_DROPS} equal drops, and its discharge in {FLOW_CHANNELS} equal channels."),
    );

    report
        .section("Beside the exact solution and finite elements")
        .table(&comparison(run, meshes), "Surface errors are over 41 evenly spaced points. k is the hydraulic conductivity.")
        .paragraph(match solved {
            Ok(_) => "The finite elements are those of the solve command, with a capillary fringe a thousandth of the dam's height; \
                 the figures show the last mesh of the table. They take any section, soil and boundary. The network solves only the \
                 homogeneous rectangle.".to_owned(),
            Err(error) => format!("The finite elements gave no answer for this dam: {error}."),
        })
        .figures([
            (figures::surfaces(run, elements), "The free surface."),
            (figures::errors(run, elements), "Its error against the exact surface."),
        ]);

    let losses = match run.recipe {
        PinnRecipe::Default => {
            "The sum of squared residuals. It jumps where the warm-up under a guessed surface ends."
        }
        PinnRecipe::Paper => {
            "The weighted mean squared residuals, averaged over neighbouring steps."
        }
    };
    report
        .section("Training")
        .facts(&training_facts(run))
        .figure(&figures::losses(run), losses);
    report
}

fn comparison(run: &PinnRun, meshes: &[FiniteElements]) -> Listing {
    let mut table = Listing::new([
        "Method",
        "Exit height",
        "Discharge / k",
        "Discharge error",
        "Surface relative L2",
        "Seconds",
    ]);
    table.row([
        "Exact".into(),
        significant(run.exact_exit_height, 6),
        significant(run.exact_discharge, 6),
        MISSING.into(),
        MISSING.into(),
        MISSING.into(),
    ]);
    let mut add = |name: &str, exit: f64, discharge: f64, score: Score, seconds: Option<f64>| {
        table.row([
            name.into(),
            significant(exit, 6),
            significant(discharge, 6),
            significant(discharge / run.exact_discharge - 1.0, 2),
            scientific(score.relative_l2, 1),
            seconds.map_or(MISSING.into(), |seconds| fixed(seconds, 2)),
        ]);
    };
    add(
        "PINN",
        run.exit_height,
        run.discharge,
        run.score,
        Some(run.seconds),
    );
    for mesh in meshes {
        let name = format!("Finite elements, {} nodes", count(mesh.nodes));
        add(
            &name,
            mesh.exit_height,
            mesh.discharge,
            mesh.score,
            Some(mesh.seconds),
        );
    }
    let dupuit = Vec::from_iter(run.surface.iter().map(|station| station.dupuit));
    add(
        "Dupuit's parabola",
        run.dam.tailwater(),
        run.exact_discharge,
        run.score_of(&dupuit),
        None,
    );
    table
}
