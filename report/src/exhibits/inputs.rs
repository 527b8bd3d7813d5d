//! What a result rests on, so that a checker can rebuild the model.

use analysis::Solution;
use fem3d::Boundary;
use scenarios::dam::Dam;
use scenarios::model::{NamedBoundary, Outline};
use scenarios::{Model, ModelFile};

use super::{Drawings, add_soils};
use crate::page::number::{optional, plain, significant};
use crate::page::{Facts, Listing, Report};

/// An outline with more points than this is cut short in a table.
const MOST_POINTS: usize = 40;

/// Starts a report on `file`, which its foot identifies.
pub fn open(title: &str, name: &str, file: &ModelFile) -> Report {
    let mut report = Report::new(title, name);
    report.project(&file.presentation.project);
    report.input(name, file.document().text());
    if let Some(path) = file.model.mesh_file()
        && let Ok(contents) = std::fs::read(path)
    {
        report.input(
            path.file_name().unwrap_or_default().to_string_lossy(),
            contents,
        );
    }
    report
}

/// The file's own model, with the wraparound of `solution`.
pub fn add_inputs(report: &mut Report, file: &ModelFile, solution: &Solution) {
    let (model, settings) = (&file.model, file.document().settings());
    report.section("Inputs");
    if !settings.is_empty() {
        report.paragraph("These values were given in place of the file's own:");
        report.list(settings);
    }
    let mut facts = file.dam().map_or(Facts::new(), sizes);
    add_concrete(&mut facts, model, solution.length);
    if model.length().is_some() || !model.concrete().is_empty() {
        report.facts(&facts);
    }
    Drawings::new(file, solution).add_model(report);
    report.table(&conditions(model), "Boundary conditions.");
    add_soils(report, &model.zones);
    if model.drawing().is_some() {
        report.table(
            &outlines(model),
            "The drawing: (X, Y) in metres. An overlay replaces the soil under it.",
        );
    }
}

/// What the model takes for granted.
pub fn assumptions(model: &Model) -> Vec<&'static str> {
    let mut all = vec![
        "Darcy flow in saturated and unsaturated soil (Richards' equation), on linear elements.",
        "A surface with no boundary condition is impervious.",
        "A water level fixes the head at and below it, and is a seepage face above it. A seepage face \
         lets water out where the pressure is zero, and never lets it in.",
    ];
    all.extend(model.length().map(|_| {
        "The section runs straight along Z, between two impervious ends. The drawings may show only \
         the ground near the dam."
    }));
    all.extend(model.concrete().first().map(|_| {
        "Concrete is impervious, and its contact is a thin layer of more pervious soil. Darcy flow \
         leaves an open gap to its own check, and a wall does not replace a filter."
    }));
    all
}

fn metres(size: f64) -> String {
    format!("{} m", plain(size))
}

fn or_none(size: f64) -> String {
    if size > 0.0 {
        metres(size)
    } else {
        "none".to_owned()
    }
}

/// What a dam file says in place of a drawing.
fn sizes(dam: &Dam) -> Facts {
    let slope = |run: f64| format!("{}H:1V", plain(run));
    let mut facts = Facts::new();
    facts
        .add("Height", metres(dam.height))
        .add("Crest width", metres(dam.crest_width))
        .add("Upstream slope", slope(dam.upstream_slope))
        .add("Downstream slope", slope(dam.downstream_slope))
        .add("Reservoir level", metres(dam.reservoir_level))
        .add("Tailwater level", metres(dam.tailwater_level));
    let [left, right] = dam.extent();
    let [upstream, downstream] =
        [-left, right - dam.shape().toe()].map(|reach| significant(reach, 3));
    match &dam.foundation {
        Some(foundation) => facts
            .add("Foundation thickness", metres(foundation.thickness))
            .add(
                "Ground beyond the toes",
                format!("{upstream} m upstream, {downstream} m downstream"),
            )
            .add("Cutoff depth", or_none(foundation.cutoff_depth)),
        None => facts.add("Foundation", "rock"),
    };
    facts
        .add("Blanket drain length", or_none(dam.drain.blanket_length))
        .add("Rockfill toe width", or_none(dam.drain.rockfill_width));
    facts
}

fn add_concrete(facts: &mut Facts, model: &Model, length: f64) {
    if let Some(length) = model.length() {
        facts.add("Length", metres(length));
    }
    if let Some(wall) = model.wraparound {
        let level = |y: Option<f64>, end: &str| {
            y.map_or(format!("the {end} of the soil"), |y| {
                format!("Y = {}", metres(y))
            })
        };
        facts
            .add("Wraparound length", or_none(length))
            .add("Wraparound width", or_none(wall.width))
            .add("Wraparound centre line", format!("X = {}", metres(wall.x)))
            .add("Wraparound base", level(wall.base, "bottom"))
            .add("Wraparound top", level(wall.top, "top"));
    }
    if !model.contact.surfaces.is_empty() {
        facts.add("Concrete surfaces", model.contact.surfaces.join(", "));
    }
    if !model.concrete().is_empty() {
        let (layer, factor) = (
            metres(model.contact_thickness()),
            plain(model.contact_factor()),
        );
        facts.add("Contact layer", format!("{layer} thick, {factor} × Ks"));
    }
}

fn conditions(model: &Model) -> Listing {
    let mut table = Listing::new(["Boundary", "Condition", "Value"]);
    for NamedBoundary {
        name, condition, ..
    } in &model.boundaries
    {
        let (kind, unit) = match condition {
            Boundary::Head(_) => ("head", "m"),
            Boundary::WaterLevel(_) => ("water level", "m"),
            Boundary::Flux(_) => ("inflow", "m/s"),
            Boundary::SeepageFace => ("seepage face", ""),
            Boundary::PressureHead(_) => ("pressure head", "m"),
            Boundary::Rain { .. } => ("rain", "m/s"),
            Boundary::FreeDrainage => ("free drainage", ""),
        };
        let value = optional(condition.value(), |series| match series.points() {
            [[_, value]] => format!("{} {unit}", plain(*value)),
            points => {
                let [first, last] = [0, points.len() - 1].map(|i| plain(points[i][1]));
                format!(
                    "from {first} to {last} {unit}, through {} points",
                    points.len()
                )
            }
        });
        table.row([&name[..], kind, &value]);
    }
    table
}

fn outlines(model: &Model) -> Listing {
    let mut table = Listing::new(["Part", "Kind", "Points"]);
    let mut add =
        |name: &str, kind: &str, marks: &[(bool, &str)], z: Option<[f64; 2]>, lines: &[Outline]| {
            let marks = marks
                .iter()
                .filter(|mark| mark.0)
                .map(|mark| mark.1.to_owned());
            let range = z.map(|[from, to]| format!("Z = {} to {} m", plain(from), plain(to)));
            let kind = Vec::from_iter([kind.to_owned()].into_iter().chain(marks).chain(range));
            table.row([
                name,
                &kind.join(", "),
                &Vec::from_iter(lines.iter().map(points)).join("; "),
            ]);
        };
    for zone in &model.zones {
        let marks = [(zone.overlay, "overlay"), (zone.is_drain(), "drain")];
        add(
            &zone.name,
            "zone",
            &marks,
            zone.z,
            std::slice::from_ref(&zone.outline),
        );
    }
    for own in &model.boundaries {
        add(
            &own.name,
            "boundary",
            &[(own.drain, "drain")],
            own.z,
            &own.along,
        );
    }
    for own in &model.structures {
        add(
            &own.name,
            "concrete",
            &[],
            own.z,
            std::slice::from_ref(&own.outline),
        );
    }
    for own in &model.cutoffs {
        add("", "cutoff", &[], own.z, std::slice::from_ref(&own.along));
    }
    table
}

fn points(outline: &Outline) -> String {
    let point = |at: &[f64; 2]| format!("({},\u{a0}{})", millimetres(at[0]), millimetres(at[1]));
    let mut shown: Vec<String> = outline.iter().take(MOST_POINTS).map(point).collect();
    shown.extend((outline.len() > MOST_POINTS).then(|| format!("… {} in all", outline.len())));
    shown.join(" ")
}

/// Map coordinates have more digits than other figures need.
fn millimetres(metres: f64) -> f64 {
    (metres * 1e3).round() / 1e3 + 0.0
}
