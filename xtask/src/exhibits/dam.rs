//! A dam's sections, plan, inputs and probes.

use fem3d::{Axis, Flow};
use report::page::number::{fixed, optional, plain, significant};
use report::page::{Color, Facts, Figure, Pen, Report, Table, Xy, rectangle};
use scenarios::dam::{Dam, DamFlow, ProbeReading};

use super::{FlowNet, add_soils};

pub const FAR_SECTION: &str = "Section at the end of the dam farthest from the spillway, to scale. \
    The flow lines part the flow into about equal shares.";
pub const WALL_SECTION: &str = "Section on the spillway wall (Z = 0), to scale.";

pub const ASSUMPTIONS: [&str; 4] = [
    "Darcy flow in saturated and unsaturated soil (Richards' equation), on linear tetrahedra.",
    "The section is the same along the whole dam. Bedrock, concrete and both ends are impervious, \
     as are the ends of the ground. The drawings show only the ground near the dam.",
    "Head equals the water level on the ground and slopes below it. Above it they are seepage \
     faces. The drains run free at the tailwater level.",
    "The contact is a thin layer of more pervious soil. Darcy flow says nothing about an open gap, \
     and a wall does not replace a filter.",
];

/// The ground shown beyond each toe, in dam heights.
const MARGIN: f64 = 0.7;
const ROCKFILL: Color = Color::SHADE;
const DRAIN: Pen = Pen::solid(Color::ORANGE).width(3.0);

/// The flow net at the far end of the dam, where the flow is in the plane of the section.
pub fn far_section(dam: &Dam, solved: &DamFlow) -> Figure {
    let mut net = section(dam, &solved.flow, dam.length);
    net.equipotentials().flow_lines().water_table();
    add_blanket(&mut net.figure, dam);
    net.figure
}

/// The heads on the spillway wall, with the wraparound and the probes that lie there.
pub fn wall_section(dam: &Dam, solved: &DamFlow) -> Figure {
    let mut net = section(dam, &solved.flow, 0.0);
    net.equipotentials().water_table();
    add_blanket(&mut net.figure, dam);
    add_wraparound(&mut net.figure, dam, solved, [dam.wall_base(), dam.height]);
    for probe in solved.probes.iter().filter(|probe| probe.at[2] == 0.0) {
        let [x, y, _] = probe.at;
        net.figure.marker("Probe", &probe.name, [x, y], Color::INK);
    }
    net.figure
}

/// The section at `z` with its water, zones and drains, and none of the flow.
pub fn section<'a>(dam: &Dam, flow: &'a Flow, z: f64) -> FlowNet<'a> {
    let across = shown_width(dam);
    let headroom = 0.06 * (dam.height - dam.bedrock());
    let up = [dam.bedrock() - headroom, dam.height + headroom];
    let mut net = FlowNet::new(flow, Axis::Z, z, [Some(across), Some(up)]);
    for (edge, level) in [
        (across[0], dam.reservoir_level),
        (across[1], dam.tailwater_level),
    ] {
        if level > 0.0 {
            let water = rectangle([edge, 0.0], [dam.axis(), level]);
            net.figure.band("Water", water, Color::WATER);
        }
    }
    add_zones(&mut net, dam);
    let (toe, drain) = (dam.toe(), dam.working_drain());
    if drain.rockfill_width > 0.0 {
        let face = toe - drain.rockfill_width;
        let top = (drain.rockfill_width / dam.downstream_slope).min(dam.height);
        let shoulder = [toe - top * dam.downstream_slope, top];
        let outline = [[face, 0.0], [toe, 0.0], shoulder, [face, top]];
        net.figure.polygon("Rockfill", outline, ROCKFILL);
    }
    add_blanket(&mut net.figure, dam);
    net
}

/// The water table lies on the blanket, so this is drawn again over it.
fn add_blanket(figure: &mut Figure, dam: &Dam) {
    let (toe, length) = (dam.toe(), dam.working_drain().blanket_length);
    if length > 0.0 {
        figure.line("Blanket drain", [[toe - length, 0.0], [toe, 0.0]], DRAIN);
    }
}

/// The heads at ground level near the spillway. Plans with one `longest_wall` show the same area.
pub fn plan(dam: &Dam, solved: &DamFlow, longest_wall: f64) -> Figure {
    let (across, toe) = (shown_width(dam), dam.toe());
    let reach = (longest_wall + 0.7 * dam.height).max(0.25 * toe);
    let reach = reach.min(dam.length);
    let wall = -0.025 * (across[1] - across[0]);
    let crop = [Some(across), Some([wall, reach])];
    let mut net = FlowNet::new(&solved.flow, Axis::Y, 0.0, crop);
    add_zones(&mut net, dam);
    let drain = dam.working_drain();
    let drain_tip = toe - drain.blanket_length.max(drain.rockfill_width);
    if drain_tip < toe {
        let outline = rectangle([drain_tip, 0.0], [toe, dam.length]);
        net.figure.polygon("Drain", outline, ROCKFILL);
    }
    let half_crest = dam.crest_width / 2.0;
    for x in [0.0, dam.axis() - half_crest, dam.axis() + half_crest, toe] {
        let pen = Pen::thin(Color::GREY).dashed();
        net.figure
            .line("Toes and crest", [[x, 0.0], [x, reach]], pen);
    }
    net.equipotentials();
    let spillway = rectangle([across[0], wall], [across[1], 0.0]);
    net.figure.polygon("Concrete", spillway, Color::CONCRETE);
    if dam.wall_base() <= 0.0 {
        add_wraparound(&mut net.figure, dam, solved, [0.0, solved.length]);
    }
    for probe in solved.probes.iter().filter(|probe| probe.at[1] == 0.0) {
        let [x, _, z] = probe.at;
        net.figure.marker("Probe", "", [x, z], Color::INK);
    }
    net.figure
}

fn shown_width(dam: &Dam) -> Xy {
    let margin = match &dam.foundation {
        Some(foundation) => (MARGIN * dam.height).min(foundation.extent.unwrap_or(f64::INFINITY)),
        None => 0.2 * dam.height,
    };
    [-margin, dam.toe() + margin]
}

fn add_zones(net: &mut FlowNet, dam: &Dam) {
    for (index, (region, _)) in dam.soils().enumerate() {
        // A dam's regions all start with a word of ours, in lower case.
        let name = region[..1].to_uppercase() + &region[1..];
        net.zone(&name, &region, Color::soil(index));
    }
}

fn add_wraparound(figure: &mut Figure, dam: &Dam, solved: &DamFlow, [low, high]: [f64; 2]) {
    if solved.length > 0.0 {
        let half = dam.wraparound.width / 2.0;
        let outline = rectangle([dam.axis() - half, low], [dam.axis() + half, high]);
        figure.polygon("Concrete", outline, Color::CONCRETE);
    }
}

/// Everything that describes the dam, but for its soils and the length of its wraparound.
pub fn inputs(dam: &Dam) -> Facts {
    let metres = |size: f64| format!("{} m", plain(size));
    let or_none = |size: f64| {
        if size > 0.0 {
            metres(size)
        } else {
            "none".to_owned()
        }
    };
    let slope = |run: f64| format!("{}H:1V", plain(run));
    let mut facts = Facts::new();
    facts
        .add("Height", metres(dam.height))
        .add("Length", metres(dam.length))
        .add("Crest width", metres(dam.crest_width))
        .add("Upstream slope", slope(dam.upstream_slope))
        .add("Downstream slope", slope(dam.downstream_slope))
        .add("Reservoir level", metres(dam.reservoir_level))
        .add("Tailwater level", metres(dam.tailwater_level));
    match &dam.foundation {
        Some(foundation) => facts
            .add("Foundation thickness", metres(foundation.thickness))
            .add("Ground beyond the toes", ground(dam))
            .add("Cutoff depth", or_none(foundation.cutoff_depth)),
        None => facts.add("Foundation", "rock"),
    };
    if let Some(region) = dam.cutoff_region() {
        facts.add("Cutoff soil", format!("as \"{region}\" below"));
    }
    let drains = dam.zones.iter().filter(|zone| zone.is_drain());
    let drains: Vec<&str> = drains.map(|zone| zone.name.as_str()).collect();
    if !drains.is_empty() {
        facts.add("Zones that are drains", drains.join(", "));
    }
    let base = dam
        .hanging_base()
        .map(|base| format!("Y = {}", metres(base)));
    let (layer, factor) = (metres(dam.contact.thickness), plain(dam.contact.factor));
    facts
        .add("Blanket drain length", or_none(dam.drain.blanket_length))
        .add("Rockfill toe width", or_none(dam.drain.rockfill_width))
        .add("Wraparound width", or_none(dam.wraparound.width))
        .add("Wraparound base", base.unwrap_or("on bedrock".to_owned()))
        .add("Contact layer", format!("{layer} thick, {factor} × Ks"));
    facts
}

fn ground(dam: &Dam) -> String {
    let [left, right] = dam.extent();
    let [upstream, downstream] = [-left, right - dam.toe()].map(|reach| significant(reach, 3));
    format!("{upstream} m upstream, {downstream} m downstream")
}

/// Adds the dam's soils.
pub fn soils(report: &mut Report, dam: &Dam) {
    add_soils(report, &dam.soils().collect::<Vec<_>>());
}

/// Head, gradient and its reduction at each probe.
pub fn probes(readings: &[ProbeReading]) -> Table {
    let mut table = Table::new([
        "Probe", "X (m)", "Y (m)", "Z (m)", "Head (m)", "Gradient", "Baseline", "Rg", "",
    ]);
    for probe in readings {
        let [x, y, z] = probe.at.map(|coordinate| fixed(coordinate, 2));
        let [gradient, baseline] = [probe.gradient, probe.baseline_gradient]
            .map(|gradient| optional(gradient, |gradient| significant(gradient, 3)));
        let head = optional(probe.head, |head| fixed(head, 3));
        let reduction = optional(probe.reduction.ok(), |reduction| fixed(reduction, 3));
        let why = probe.reduction.err().map(|why| why.to_string());
        let name = probe.name.clone();
        table.row([
            name,
            x,
            y,
            z,
            head,
            gradient,
            baseline,
            reduction,
            why.unwrap_or_default(),
        ]);
    }
    table
}
