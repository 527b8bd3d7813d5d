//! The contact on any concrete, read from the geometry.

use analysis::Options;
use analysis::contact::Contact;
use analysis::design::Design;
use fem3d::{Mesh, Problem, Soil};
use scenarios::model::Geometry;

use super::{assert_close, block, read, solve, solved};

const LAYER: &str = "[contact]\nfactor = 21\nthickness = 0.1\n";
const WALL: &str = "[wraparound]\nx = 20\nwidth = 1\nlength = 3\n";

fn structure(name: &str, [left, right]: [f64; 2], [low, high]: [f64; 2], z: [f64; 2]) -> String {
    let outline = [[left, low], [right, low], [right, high], [left, high]];
    format!("[[structure]]\nname = '{name}'\noutline = {outline:?}\nz = {z:?}\n")
}

/// It is 2 m high and 3 m wide, and stands out at both ends.
fn conduit() -> String {
    structure("conduit", [-2.0, 63.0], [1.0, 3.0], [5.0, 8.0])
}

#[test]
fn the_contact_layer_lies_all_round_a_conduit_and_on_the_spillway_wall() {
    let solution = solve(&block(&(conduit() + LAYER)), &[]);
    assert_close(
        solution.flow.discharge(),
        0.1 * (50.0 - 6.0 + 10.0 * 2.0),
        1e-7,
    );
    let contact = solution.contact().unwrap();
    assert_eq!(
        (&contact.name[..], contact.measures.tip_gradient),
        ("conduit", None)
    );
    assert_close(contact.measures.contact_gradient.unwrap(), 0.1, 1e-6);
    assert_close(contact.measures.exit_gradient.unwrap(), 0.1, 1e-6);
    assert_close(contact.measures.creep_ratio.unwrap(), 10.0, 1e-9);

    let walled = solve(&block(&(conduit() + LAYER + WALL)), &[]);
    let baseline = walled.baseline.as_ref().unwrap();
    assert_close(
        baseline.discharge(),
        0.1 * (44.0 + (10.0 + 5.0) * 2.0),
        1e-7,
    );
    let contact = walled.contact().unwrap();
    assert_close(contact.measures.creep_ratio.unwrap(), 66.0 / 6.0, 1e-9);
    assert_close(contact.others[0].creep_ratio.unwrap(), 10.0, 1e-9);
}

#[test]
fn concrete_that_lies_on_the_soil_has_the_layer_and_covers_a_boundary() {
    let slab = structure("slab", [0.0, 60.0], [5.0, 6.0], [0.0, 10.0]);
    let pond = "[[boundary]]\nname = 'pond'\nalong = [[20, 5], [40, 5]]\nhead = 99\n";
    let solution = solve(&block(&(slab + pond + LAYER)), &[]);
    assert_close(solution.flow.discharge(), 0.1 * (50.0 + 10.0 * 2.0), 1e-7);
}

#[test]
fn collars_and_second_walls_lengthen_the_creep() {
    let creep = |tables: String| {
        6.0 * solve(&block(&tables), &[])
            .contact()
            .unwrap()
            .measures
            .creep_ratio
            .unwrap()
    };
    // It stands out least under the conduit.
    let collar = structure("collar", [30.0, 31.0], [0.5, 4.0], [4.0, 9.0]);
    assert_close(creep(conduit() + &collar), 61.0, 1e-9);
    assert_close(
        creep(structure("second", [40.0, 41.0], [0.0, 5.0], [0.0, 2.0]) + WALL),
        70.0,
        1e-9,
    );
    // From the floor, it is shorter to pass over a low wall than round it.
    let over = f64::hypot(19.5, 2.0) + 1.0 + f64::hypot(39.5, 2.0);
    assert_close(creep(format!("{WALL}top = 2")), over, 1e-6);
}

#[test]
fn a_wall_drawn_as_a_structure_reads_as_a_wraparound_does() {
    let own = solve(&block(WALL), &[]);
    let drawn = structure("wall", [19.5, 20.5], [0.0, 5.0], [0.0, 3.0]) + WALL;
    let drawn = solve(&block(&drawn), &["wraparound.length = 0"]);
    let [a, b] = [&own, &drawn].map(|solution| solution.contact().unwrap().measures);
    assert_close(drawn.flow.discharge(), own.flow.discharge(), 0.003);
    assert_close(
        b.contact_gradient.unwrap(),
        a.contact_gradient.unwrap(),
        0.01,
    );
    assert_close(b.tip_gradient.unwrap(), a.tip_gradient.unwrap(), 0.03);
    assert_close(b.creep_ratio.unwrap(), a.creep_ratio.unwrap(), 1e-9);
}

#[test]
fn flow_from_right_to_left_reads_the_same() {
    let wall = format!("{WALL}base = 1");
    let mirror = [
        "boundary.in.head = 10",
        "boundary.out.head = 16",
        "wraparound.x = 40",
    ];
    let [a, b] = [&[][..], &mirror]
        .map(|settings| solve(&block(&wall), settings).contact().unwrap().measures);
    assert_close(b.force, a.force, 0.005);
    assert_close(
        b.contact_gradient.unwrap(),
        a.contact_gradient.unwrap(),
        0.02,
    );
    assert_close(b.exit_gradient.unwrap(), a.exit_gradient.unwrap(), 0.002);
    assert_close(b.creep_ratio.unwrap(), a.creep_ratio.unwrap(), 1e-9);
}

#[test]
fn the_contact_ends_at_the_first_drain_until_that_clogs() {
    let zone = |name: &str, x: f64, rest: &str| {
        let outline = [[x, 0.0], [x + 10.0, 0.0], [x + 10.0, 5.0], [x, 5.0]];
        format!("[[zone]]\nname = '{name}'\noutline = {outline:?}\noverlay = true\n{rest}\n")
    };
    let tables = zone("filter", 30.0, "soil = { ks = 10 }\ndrain = true")
        + &zone("plug", 45.0, "soil = { ks = 0.5 }")
        + "[wraparound]\nx = 20\nwidth = 1\n[[load_case]]\nname = 'old'\ndrain_blocked = true";
    let cases = read(&block(&tables), &[]).unwrap().load_cases;
    let [built, old] = [0, 1].map(|case| solved(&cases[case].model).contact().unwrap().measures);
    assert_close(built.contact_gradient.unwrap(), 6.0 / 61.0, 1e-6);
    assert_close(built.creep_ratio.unwrap(), 30.0 / 6.0, 1e-9);
    assert_close(old.contact_gradient.unwrap(), 2.0 * 6.0 / 70.0, 1e-6);
    assert_close(old.creep_ratio.unwrap(), 60.0 / 6.0, 1e-9);
}

/// Otherwise the shortest wall would hide the steepest gradient, and pass.
#[test]
fn a_wall_just_before_a_drain_leaves_the_gradient_there_readable() {
    let tables = "[[zone]]\nname = 'core'\noutline = [[19.5, 0], [21, 0], [21, 5], [19.5, 5]]\noverlay = true\nsoil = { ks = 0.01 }
        [[zone]]\nname = 'chimney'\noutline = [[21, 0], [22, 0], [22, 5], [21, 5]]\noverlay = true\nsoil = { ks = 1 }\ndrain = true
        [wraparound]\nx = 20\nwidth = 1\nlength = 0.01";
    let found = solve(&block(tables), &[])
        .contact()
        .unwrap()
        .measures
        .contact_gradient;
    assert_close(found.unwrap(), 100.0 * 6.0 / (58.5 + 150.0), 0.03);
}

#[test]
fn named_surfaces_of_a_mesh_read_as_the_section_that_it_was_made_from() {
    let drawn = solve(&block(&format!("{LAYER}{WALL}base = 1")), &[]);
    let (own, concrete) = (drawn.flow.mesh(), drawn.model.concrete());
    // With z up, and the flow along y.
    let nodes = own.nodes().iter().map(|&[x, y, z]| [z, x, y]).collect();
    let mut mesh = Mesh::builder(nodes, own.tetrahedra().to_vec());
    mesh = mesh.region("soil", own.region("soil").unwrap().tetrahedra.clone());
    for surface in own.surfaces() {
        mesh = mesh.surface(&surface.name, surface.triangles.clone());
    }
    let model = drawn.model.edited(|parts| {
        (parts.geometry, parts.wraparound) = (
            Geometry::Mesh {
                mesh: mesh.build().unwrap(),
                source: None,
            },
            None,
        );
        parts.contact.surfaces = concrete.into_iter().map(|own| own.surface).collect();
    });
    let given = solved(&model.unwrap());
    assert_close(given.flow.discharge(), drawn.flow.discharge(), 0.002);

    // Its elements are not lumped, so the readings are compared on the section's own heads.
    let mut problem = Problem::builder(given.flow.mesh()).soil("soil", Soil::saturated(1.0));
    for surface in &given.model.contact.surfaces {
        problem = problem.head_field(surface, |[z, x, y]| drawn.flow.head_at([x, y, z]).unwrap());
    }
    let flow = problem.build().unwrap().solve_steady().unwrap();
    let [a, b] = [
        drawn.contact().unwrap(),
        &Contact::read(&given.model, &flow).unwrap(),
    ]
    .map(|own| own.measures);
    assert_close(
        b.contact_gradient.unwrap(),
        a.contact_gradient.unwrap(),
        1e-3,
    );
    assert_close(b.tip_gradient.unwrap(), a.tip_gradient.unwrap(), 1e-3);
    assert_close(b.exit_gradient.unwrap(), a.exit_gradient.unwrap(), 1e-6);
    assert_close(b.creep_ratio.unwrap(), a.creep_ratio.unwrap(), 1e-3);
}

#[test]
fn a_design_names_the_limits_that_other_concrete_misses() {
    let file = read(
        &block(&(conduit() + WALL + "[criteria]\ncreep_ratio = 11.1")),
        &[],
    )
    .unwrap();
    let design = Design::find(&file.load_cases, &Options::refined(0.5), None).unwrap();
    assert_eq!((design.is_enough, design.length), (true, 3.5));
    let missed: Vec<_> = design
        .missed_elsewhere()
        .map(|(_, name, value)| (name, value.round()))
        .collect();
    assert_eq!(missed, [("conduit", 10.0)]);
}
