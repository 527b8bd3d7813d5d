//! The report of a model file.

use fem3d::{Axis, Boundary, Flow, Series};
use report::page::number::{fixed, optional, plain, significant};
use report::page::{Color, Pen, Report, Table};
use scenarios::model::Model;

use super::{Job, Solved, State, Subject, extent, page};
use crate::exhibits::{FlowNet, add_soils};

const ASSUMPTIONS: [&str; 3] = [
    "Darcy flow in saturated and unsaturated soil (Richards' equation), on linear elements.",
    "A surface with no boundary condition is impervious.",
    "A water level fixes the head at and below it, and is a seepage face above it. A seepage face \
     lets water out where the pressure is zero, and never lets it in.",
];

pub fn report(
    job: Job,
    model: &Model,
    subject: &Subject,
    solved: &Solved,
    probes: &Table,
) -> Report {
    let (flow, (normal, at)) = (&solved.flow, subject.section);
    let (title, place) = match model.is_section() {
        true => ("Seepage through a section", "The section".to_owned()),
        false => (
            "Seepage in three dimensions",
            format!("Section at {normal:?} = {} m", plain(at)),
        ),
    };
    let mut report = page::open(job, title, solved, &summary(&solved.state));
    if let Some((history, transient)) = solved.history.as_ref().zip(model.transient.as_ref()) {
        let levels: Vec<(&str, &Series)> = (model.boundaries.iter())
            .filter_map(|boundary| match &boundary.condition {
                Boundary::Head(level) | Boundary::WaterLevel(level) => {
                    Some((&boundary.name[..], level))
                }
                Boundary::Flux(_) | Boundary::SeepageFace => None,
            })
            .collect();
        let section = drawing(model, flow, normal, at).figure;
        history.add_to(&mut report, flow, &transient.start, section, &levels);
    }
    let mut net = drawing(model, flow, normal, at);
    net.equipotentials().flow_lines().water_table();
    let caption =
        format!("{place}, to scale. The flow lines part the flow into about equal shares.");
    report.section(page::heading("Flow", solved));
    if model.is_section() {
        add_probes(&mut net, model);
        report.figure(&net.figure, caption);
        if let Some(detail) = net.detail() {
            report.figure(&detail, "Where the head is lost, enlarged.");
        }
    } else {
        report.figure(
            &net.figure,
            caption + " They leave out flow across the section.",
        );
        let up = flow.mesh().up();
        let level = extent(flow.mesh().nodes(), up as usize).middle();
        let mut plan = drawing(model, flow, up, level);
        plan.equipotentials().water_table();
        add_probes(&mut plan, model);
        let caption = format!(
            "Plan at {up:?} = {} m, to scale, with every probe.",
            plain(level)
        );
        report.figure(&plan.figure, caption);
    }
    if !probes.is_empty() {
        let heading = page::heading("Probes", solved);
        report
            .section(heading)
            .table(probes, "Readings at the probes.");
    }
    page::add_water_balance(&mut report, solved);
    let mut outline = drawing(model, flow, normal, at);
    for (index, boundary) in model.boundaries.iter().enumerate() {
        if let Ok(surface) = flow.mesh().surface(&boundary.name) {
            let pen = Pen::solid(Color::series(index)).width(3.0);
            outline.surface(&boundary.name, surface, pen);
        }
    }
    report
        .section("Inputs")
        .figure(
            &outline.figure,
            format!("{place}, with its zones and boundaries."),
        )
        .table(&conditions(model), "Boundary conditions.");
    add_soils(&mut report, &subject.soils);
    page::add_method(&mut report, job, solved, &ASSUMPTIONS);
    report
}

/// A plane with its water, zones and cutoffs, and none of the flow.
fn drawing<'a>(model: &Model, flow: &'a Flow, normal: Axis, at: f64) -> FlowNet<'a> {
    let mut net = FlowNet::new(flow, normal, at, [None; 2]);
    for boundary in model
        .boundaries
        .iter()
        .filter(|_| normal != flow.mesh().up())
    {
        if let Boundary::WaterLevel(level) = &boundary.condition
            && let Ok(surface) = flow.mesh().surface(&boundary.name)
        {
            net.water_over(surface, level.at(flow.time()));
        }
    }
    for (index, zone) in model.zones.iter().enumerate() {
        net.zone(&zone.name, &zone.name, Color::soil(index));
    }
    for cutoff in &model.cutoffs {
        let pen = Pen::solid(Color::INK).width(2.5);
        net.figure.line("Cutoff", cutoff.iter().copied(), pen);
    }
    net
}

fn add_probes(net: &mut FlowNet, model: &Model) {
    for probe in &model.probes {
        let at = net.slice.axes().map(|axis| probe.at[axis as usize]);
        net.figure.marker("Probe", &probe.name, at, Color::INK);
    }
}

fn conditions(model: &Model) -> Table {
    let mut table = Table::new(["Boundary", "Condition", "Value"]);
    for boundary in &model.boundaries {
        let (kind, unit) = match boundary.condition {
            Boundary::Head(_) => ("head", "m"),
            Boundary::WaterLevel(_) => ("water level", "m"),
            Boundary::Flux(_) => ("inflow", "m/s"),
            Boundary::SeepageFace => ("seepage face", ""),
        };
        let value = optional(boundary.condition.value(), |series| match series.points() {
            [[_, value]] => format!("{} {unit}", plain(*value)),
            points => {
                let [first, last] = [0, points.len() - 1].map(|i| plain(points[i][1]));
                format!(
                    "from {first} to {last} {unit}, through {} points",
                    points.len()
                )
            }
        });
        table.row([&boundary.name[..], kind, &value]);
    }
    table
}

fn summary(state: &State) -> String {
    let balance = significant(state.mass_balance, 2);
    let mut text = format!("Water balances to a relative error of {balance}.");
    if let Some(face) = state
        .seepage_faces
        .iter()
        .max_by(|a, b| a.top.total_cmp(&b.top))
    {
        let top = fixed(face.top, 2);
        text += &format!(
            " It seeps from “{}” up to an elevation of {top} m.",
            face.boundary
        );
    }
    text
}
