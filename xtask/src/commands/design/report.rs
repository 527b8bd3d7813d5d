//! The calculation note that a checker reads.

use pipeline::estimate::Surrogate;
use report::page::number::{count, optional, percent, plain, significant};
use report::page::{Pen, Report, Table, Verdict};
use scenarios::dam::{Dam, DamFile};
use scenarios::design::{Criterion, Design, Evidence, FINER, STEP, Summary};
use scenarios::input::Document;

use super::charts;
use super::outcome::{Outcome, title};
use crate::exhibits::{self, contact, dam};

const LIMITS: &str = "This is Darcy flow through intact soil. It says nothing about an open gap or \
    crack along the concrete, and a wraparound does not replace a filter.";

pub fn build(
    document: &Document,
    file: &DamFile,
    outcome: &Outcome,
    surrogate: &Surrogate,
) -> Report {
    let design = outcome.design;
    let governing = &design.cases[design.governing().case];
    let name = document.path().display().to_string();
    let verdict = if design.is_enough {
        Verdict::Pass
    } else {
        Verdict::Fail
    };
    let mut report = Report::new("Wraparound design", &name);
    report
        .input(&name, document.text())
        .verdict(verdict, outcome.headline(), outcome.detail())
        .table(
            &outcome.checks(),
            format!(
                "The criteria {}. Each margin is what remains with the mesh's estimated error on the unsafe side.",
                wall(design)
            ),
        )
        .paragraph(LIMITS);

    report.section("Section and plan");
    if design.cases.len() > 1 {
        report.paragraph(format!(
            "The drawings here and in the next section are of load case \"{}\", which governs.",
            governing.case.name
        ));
    }
    add_drawings(&mut report, design, governing);
    add_contact(report.section("Along the contact"), governing);

    report
        .section("Criteria against length")
        .paragraph(format!(
            "Lengths from 0 to {} m were surveyed, and each gap that could hold a shorter answer was closed \
             to {STEP} m: {} finite element solves in all. They alone decide the answer. {}",
            plain(design.longest),
            design.solves,
            outcome.estimate()
        ))
        .figures(charts::against_length(design, surrogate))
        .table(&dam::probes(&governing.with.flow.probes), format!("The probes in load case \"{}\" {}, on the finer mesh.", governing.case.name, wall(design)));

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

    report.section("Water balance");
    for Evidence { case, with, .. } in &design.cases {
        let imbalance = significant(with.summary.mass_balance, 2);
        let caption = format!(
            "Load case \"{}\", on the finer mesh. The relative imbalance is {imbalance}.",
            case.name
        );
        report.table(&exhibits::water_balance(&with.flow.flow), caption);
    }

    let mut built = file.dam.clone();
    built.wraparound.length = design.length;
    report.section("Inputs").facts(&dam::inputs(&built));
    if file.load_cases.len() > 1 {
        report.table(&load_cases(design), "The load cases.");
    }
    dam::soils(&mut report, &built);
    report.section("Assumptions").list(dam::ASSUMPTIONS).paragraph(
        "The flow is steady. The limits are those of the input file: none is assumed, and no factor of safety is added.",
    );
    report
}

fn wall(design: &Design) -> String {
    match design.length {
        0.0 => "without a wraparound".to_owned(),
        length => format!("with a wraparound of {} m", plain(length)),
    }
}

fn add_drawings(
    report: &mut Report,
    design: &Design,
    Evidence {
        case,
        with,
        without,
        ..
    }: &Evidence,
) {
    let plan = |flow| dam::plan(&case.dam, flow, design.length);
    let caption = |wall: &str| format!("Head in plan at ground level, {wall}.");
    report.figure(&dam::wall_section(&case.dam, &with.flow), dam::WALL_SECTION);
    report.figure(&plan(&without.flow), caption("without a wraparound"));
    if design.length > 0.0 {
        report.figure(&plan(&with.flow), caption(&wall(design)));
    }
}

fn add_contact(report: &mut Report, Evidence { case, with, .. }: &Evidence) {
    let mut gradients = contact::gradients(&with.contact);
    // Each limit is drawn along the part of the path that it applies to.
    let [start, end] = with.contact.extent();
    let corners = with.contact.wraparound();
    let gauge = with.contact.gauge;
    for limit in &case.limits {
        let stretches = match (limit.criterion, corners) {
            (Criterion::ContactGradient, Some([root, .., back])) => {
                vec![[start, root], [back, end]]
            }
            (Criterion::ContactGradient, None) => vec![[start, end]],
            (Criterion::TipGradient, Some([root, near, far, _])) => {
                let hangs = case.dam.hanging_base().is_some();
                vec![[if hangs { root } else { near - gauge }, far + gauge]]
            }
            (Criterion::ExitGradient, _) => vec![[end - gauge, end]],
            _ => continue,
        };
        for stretch in stretches {
            gradients.line(
                "Limit",
                stretch.map(|distance| [distance, limit.value]),
                Pen::LIMIT,
            );
        }
    }
    report
        .facts(&contact::facts(&with.contact))
        .figure(&gradients, contact::GRADIENTS)
        .figure(&contact::heads(&case.dam, &with.contact), contact::HEADS);
}

fn mesh_study(evidence: &Evidence) -> Table {
    let meshes = evidence.meshes();
    let mut table = Table::new(["Quantity", "Search mesh", "Finer mesh", "Change"]);
    table.row(["Nodes", &count(meshes[0].nodes), &count(meshes[1].nodes)]);
    let mut add = |name: &str, read: &dyn Fn(&Summary) -> Option<f64>| {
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
        add(title(criterion), &|summary| summary.value(criterion));
    }
    add("Discharge (m³/s)", &|summary| Some(summary.discharge));
    if evidence.with.summary.length > 0.0 {
        add("Water force (MN)", &|summary| {
            Some(summary.contact.force / 1000.0)
        });
        add("Moment about the root (MN·m)", &|summary| {
            Some(summary.contact.root_moment / 1000.0)
        });
        add("Moment about the base (MN·m)", &|summary| {
            Some(summary.contact.base_moment / 1000.0)
        });
    }
    table
}

fn load_cases(design: &Design) -> Table {
    let mut table = Table::new([
        "Load case",
        "Reservoir (m)",
        "Tailwater (m)",
        "Contact factor",
        "Contact thickness (m)",
        "Drain",
    ]);
    for Evidence { case, .. } in &design.cases {
        let dam = &case.dam;
        let numbers = [
            dam.reservoir_level,
            dam.tailwater_level,
            dam.contact.factor,
            dam.contact.thickness,
        ];
        table.row(
            [case.name.clone()]
                .into_iter()
                .chain(numbers.map(plain))
                .chain([drain(dam)]),
        );
    }
    table
}

/// The state of the drain, with what each of its zones conducts once clogged.
fn drain(dam: &Dam) -> String {
    if !dam.drain.blocked {
        return "as built".to_owned();
    }
    let zones = dam.zones.iter().filter(|zone| zone.is_drain());
    zones.fold("blocked".to_owned(), |text, zone| {
        let ks = significant(zone.soil.ks, 3);
        format!("{text}; \"{}\" has Ks {ks} m/s", zone.name)
    })
}
