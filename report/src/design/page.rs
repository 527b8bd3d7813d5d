//! The calculation note that a checker reads.

use analysis::design::{Design, Evidence, FINER, STEP, Trial};
use pipeline::design::DesignOutcome;
use pipeline::estimate::Surrogate;
use scenarios::{Criterion, ModelFile};

use super::charts;
use super::text::Text;
use crate::exhibits::cases::OtherCases;
use crate::exhibits::checks::{self, title};
use crate::exhibits::{Drawings, contact, inputs, probes, water_balance};
use crate::page::number::{count, optional, percent, plain, significant};
use crate::page::{Listing, Report, Verdict};
use crate::risk::Reliable;

const LIMITS: &str = "This is Darcy flow through intact soil. An open gap along the concrete is \
    checked only if the file gives one, and a wraparound does not replace a filter.";

/// The report of a design of `file`, with the sections of its `other_cases`.
pub(super) fn build(file: &ModelFile, outcome: &DesignOutcome, other_cases: OtherCases) -> Report {
    let (design, solution, outcome) = (&outcome.design, &outcome.design.solution, Text(outcome));
    let governing = &design.cases[design.governing().case];
    let name = file.document().path().display().to_string();
    let verdict = if design.is_enough {
        Verdict::Pass
    } else {
        Verdict::Fail
    };
    let mut report = inputs::open("Wraparound design", &name, file);
    let detail = [
        vec![outcome.detail()],
        outcome.cautions(),
        vec![checks::heave_sentence(solution)],
    ]
    .concat();
    report
        .verdict(verdict, outcome.headline(), detail.join(" "))
        .table(
            &outcome.checks(),
            format!(
                "The criteria {}. Each margin is what remains with the mesh's estimated error on the unsafe side.",
                wall(design)
            ),
        )
        .paragraph(LIMITS);
    if let Some(reliable) = Reliable::of(outcome.0) {
        reliable.add_to(&mut report, file);
    }

    report.section("Section and plan");
    if file.load_cases.len() > 1 {
        report.paragraph(format!(
            "The drawings and figures here and in the next two sections are of load case \"{}\", which \
             governs. The other cases follow the criteria against length.",
            governing.case.name
        ));
    }
    let drawings = Drawings::new(file, solution);
    drawings.add_other_sections(&mut report);
    drawings.add_plans(&mut report);
    drawings.add_baseline_plan(&mut report);
    drawings.add_flow_net(&mut report);
    drawings.add_pore_pressures(&mut report, "");
    drawings.add_gradients(&mut report);
    if let Some(along) = solution.contact() {
        contact::add(
            report.section("Along the contact"),
            solution,
            along,
            &governing.case.limits,
        );
    }

    checks::add(report.section("Checks"), solution);

    report
        .section("Criteria against length")
        .paragraph(format!(
            "Lengths from 0 to {} m were surveyed, and each gap that could hold a shorter answer was closed \
             to {STEP} m: {} finite element solves in all. They alone decide the answer. {}",
            plain(design.longest),
            design.solves,
            outcome.estimate()
        ))
        .figures(charts::against_length(design, &Surrogate::built_in()));
    if !solution.probes.is_empty() {
        let (case, method) = (&governing.case.name, probes::method(&solution.model));
        let caption = format!(
            "The probes in load case \"{case}\" {}, on the finer mesh. {method}",
            wall(design)
        );
        report.table(&probes::table(&solution.model, &solution.state()), caption);
    }

    report.append(other_cases.sections);

    let alone = design
        .unconfirmed_length()
        .map_or("no answer".to_owned(), |length| {
            format!("{} m", plain(length))
        });
    report.section("Mesh study").paragraph(format!(
        "The finer mesh's elements are {FINER} times smaller each way. Its values are the ones \
         reported, and their errors are estimated from the change between the meshes. The search mesh \
         alone, with no allowance for error, gives {alone}."
    ));
    for evidence in &design.cases {
        report.table(
            &mesh_study(evidence),
            format!("Load case \"{}\" {}.", evidence.case.name, wall(design)),
        );
    }

    drawings.add_mesh(&mut report);

    report.section("Water balance");
    for evidence in &design.cases {
        let (case, with) = (&evidence.case, evidence.with());
        let imbalance = significant(with.mass_balance, 2);
        let caption = format!(
            "Load case \"{}\", on the finer mesh. The relative imbalance is {imbalance}.",
            case.name
        );
        report.table(&water_balance(&with.boundaries, "m³/s"), caption);
    }

    inputs::add_inputs(
        &mut report,
        file,
        other_cases.base.as_ref().unwrap_or(solution),
    );
    report.section("Assumptions").list(inputs::assumptions(&file.model)).paragraph(
        "The flow is steady. The limits are those of the input file: none is assumed, and no factor of safety is added.",
    );
    inputs::add_listing(&mut report, file);
    report
}

fn wall(design: &Design) -> String {
    match design.length {
        0.0 => "without a wraparound".to_owned(),
        length => format!("with a wraparound of {} m", plain(length)),
    }
}

fn mesh_study(evidence: &Evidence) -> Listing {
    let meshes = evidence.meshes();
    let mut table = Listing::new(["Quantity", "Search mesh", "Finer mesh", "Change"]);
    table.row(["Nodes", &count(meshes[0].nodes), &count(meshes[1].nodes)]);
    let mut add = |name: &str, read: &dyn Fn(&Trial) -> Option<f64>| {
        if let [Some(coarse), Some(fine)] = meshes.map(read) {
            let change = (coarse != 0.0).then(|| fine / coarse - 1.0);
            table.row([
                name,
                &significant(coarse, 4),
                &significant(fine, 4),
                &optional(change, |change| percent(change, 1)),
            ]);
        }
    };
    for criterion in Criterion::ALL {
        add(title(criterion), &|trial| trial.value(criterion));
    }
    if evidence.with().length > 0.0 {
        add("Water force (MN)", &|trial| {
            Some(trial.contact.force / 1000.0)
        });
        add("Moment about the root (MN·m)", &|trial| {
            Some(trial.contact.root_moment / 1000.0)
        });
        add("Moment about the base (MN·m)", &|trial| {
            Some(trial.contact.base_moment / 1000.0)
        });
    }
    table
}
