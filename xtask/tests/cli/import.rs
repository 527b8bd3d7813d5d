//! `seepwrap import`, and other programs' files given to `solve`.

use std::f64::consts::PI;

use scenarios::ModelFile;
use scenarios::input::Document;
use scenarios::model::Zone;

use crate::sandbox::Sandbox;

const DAM: [[f64; 2]; 5] = [[0., 0.], [50., 20.], [60., 20.], [100., 0.], [0., 0.]];

fn fixture(name: &str) -> String {
    format!("{}/tests/drawings/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A drawing of loose lines along some paths, with this code for its unit.
fn drawing(unit: u8, paths: &[(&str, &[[f64; 2]])]) -> Sandbox {
    let mut text = format!("0\nSECTION\n2\nHEADER\n9\n$INSUNITS\n70\n{unit}\n0\nENDSEC\n");
    text += "0\nSECTION\n2\nENTITIES\n";
    for (layer, path) in paths {
        for [[x, y], [u, v]] in path.array_windows() {
            text += &format!("0\nLINE\n8\n{layer}\n10\n{x}\n20\n{y}\n11\n{u}\n21\n{v}\n");
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.dxf", text + "0\nENDSEC\n0\nEOF\n");
    sandbox
}

/// With one soil everywhere, and the suggested boundaries at two levels.
fn filled_in(text: &str, levels: [f64; 2]) -> String {
    let text = text.replace(
        "# soil = { preset = \"…\", ks = … }",
        "soil = { ks = 1e-5 }",
    );
    let (zones, rest) = text.split_once("\n# [[boundary]]").unwrap();
    let boundaries = rest
        .split("\n# Open lines")
        .next()
        .unwrap()
        .replace("\n# ", "\n");
    let boundaries = (levels.iter()).fold(boundaries, |text, level| {
        text.replacen('…', &level.to_string(), 1)
    });
    format!("{zones}\n[[boundary]]{boundaries}")
}

fn zones(text: &str) -> Vec<Zone> {
    let document = Document::parse("model.toml", &filled_in(text, [400.0, 0.0])).unwrap();
    ModelFile::from_document(&document, &[])
        .unwrap()
        .model
        .zones
        .clone()
}

#[track_caller]
fn assert_areas(zones: &[Zone], expected: &[(&str, f64)]) {
    let area = |zone: &Zone| {
        let next = zone.outline.iter().cycle().skip(1);
        let sides = zone.outline.iter().zip(next);
        sides
            .map(|(a, b)| (a[0] * b[1] - a[1] * b[0]) / 2.0)
            .sum::<f64>()
    };
    let found: Vec<_> = zones
        .iter()
        .map(|zone| (&zone.name[..], area(zone)))
        .collect();
    assert_eq!(found.len(), expected.len(), "{found:?}");
    for (name, exact) in expected {
        let is_it =
            |own: &(&str, f64)| own.0.starts_with(name) && (own.1 / exact - 1.0).abs() < 2e-3;
        assert!(found.iter().any(is_it), "no {name} of {exact} in {found:?}");
    }
}

#[test]
fn a_sheet_of_overlapping_polylines_gives_its_soils_and_nothing_else() {
    let sandbox = Sandbox::new();
    let printed = sandbox.exits(0, &["import", &fixture("sheet.dxf")]);
    let zones = zones(&printed.stdout);
    let expected = [
        ("Shell", 490.0),
        ("Shell", 390.0),
        ("Núcleo", 272.0),
        ("Foundation", 1548.0),
        ("Lens", 4.0 * PI),
    ];
    assert_areas(&zones, &expected);
    assert!(
        zones
            .iter()
            .all(|zone| zone.overlay == (zone.name == "Lens"))
    );
    for layer in ["Frame", "Old", "CL"] {
        assert!(printed.stderr.contains(layer), "{}", printed.stderr);
    }
    sandbox.write("model.toml", &printed.stdout);
    sandbox.refuses(&["solve", "model.toml"], &["`soil` is missing"]);

    // With one soil, the zones must not matter.
    let ground = [
        [-30., 0.],
        [-30., -10.],
        [130., -10.],
        [130., 0.],
        [100., 0.],
    ];
    let whole = drawing(
        6,
        &[
            ("a", &DAM[..4]),
            ("a", &ground),
            ("a", &[[-30., 0.], [0., 0.]]),
        ],
    );
    let [zoned, plain] = [printed.stdout, whole.text(&["import", "a.dxf"])].map(|text| {
        sandbox.write("model.toml", filled_in(&text, [18.0, 0.0]));
        sandbox.json(&["solve", "model.toml"])["discharge"]
            .as_f64()
            .unwrap()
    });
    assert!((zoned / plain - 1.0).abs() < 0.01, "{zoned} {plain}");
}

#[test]
fn loose_lines_that_share_sides_give_each_zone_its_own_layer() {
    let printed = Sandbox::new().exits(0, &["import", &fixture("lines.dxf")]);
    let zones = zones(&printed.stdout);
    let expected = [
        ("Foundation", 1600.0),
        ("Shell", 490.0),
        ("Core", 220.0),
        ("Chimney", 30.0),
        ("Shell", 360.0),
        ("Berm", 12.5 * PI),
    ];
    assert_areas(&zones, &expected);
    assert!(zones[0].outline.contains(&[-30.0, 290.0]));
    assert!(printed.stderr.contains("taken to be in metres"));
}

#[test]
fn strata_are_named_after_their_tops() {
    let top = |level: f64| [[0.0, level], [90.0, level]];
    let frame = [[0.0, 9.0], [0.0, 0.0], [90.0, 0.0], [90.0, 9.0]];
    let tops = [2.0, 5.0, 9.0].map(top);
    let paths = [
        ("rock", &tops[0][..]),
        ("clay", &tops[1]),
        ("sand", &tops[2]),
        ("0", &frame),
    ];
    let text = drawing(6, &paths).text(&["import", "a.dxf"]);
    assert_areas(
        &zones(&text),
        &[("rock", 180.0), ("clay", 270.0), ("sand", 360.0)],
    );

    // Unless that would leave a layer without a zone.
    let sand = [[0.0, 2.0], [0.0, 5.0], [90.0, 5.0], [90.0, 2.0], [0.0, 2.0]];
    let rock = [[0.0, 2.0], [0.0, 0.0], [90.0, 0.0], [90.0, 2.0]];
    let clay = [[0.0, 5.0], [0.0, 9.0], [90.0, 9.0], [90.0, 5.0], [0.0, 5.0]];
    let paths = [
        ("clay", &clay[..]),
        ("sand", &sand[..2]),
        ("sand", &sand[2..]),
        ("rock", &rock),
    ];
    let text = drawing(6, &paths).text(&["import", "a.dxf"]);
    assert_areas(
        &zones(&text),
        &[("rock", 180.0), ("sand", 270.0), ("clay", 360.0)],
    );
}

#[test]
fn a_gap_is_located_but_a_line_that_bounds_nothing_is_no_gap() {
    let parts = [
        ("fill", &DAM[1..]),
        ("fill", &[[0.0, 0.0], [49.75, 19.9]][..]),
    ];
    let words = ["\"fill\"", "(49.75, 19.9)", "(50, 20)"];
    drawing(6, &parts).refuses(&["import", "a.dxf"], &words);

    let sandbox = drawing(
        6,
        &[("fill", &DAM), ("pool", &[[-30.0, 18.0], [44.8, 18.0]])],
    );
    let text = sandbox.text(&["import", "a.dxf"]);
    assert_areas(&zones(&text), &[("fill", 1100.0)]);
    assert!(text.contains("along = [[-30, 18], [44.8, 18]]"), "{text}");
    sandbox.refuses(
        &["import", "a.dxf", "--skip", "fill"],
        &["no outline closes"],
    );
    sandbox.refuses(
        &["import", "a.dxf", "--layer", "fil"],
        &["did you mean `fill`"],
    );
}

#[test]
fn a_unit_is_used_if_it_is_likely_and_asked_for_if_not() {
    let area = [("fill", 1100.0 * 0.3048 * 0.3048)];
    assert_areas(
        &zones(&drawing(2, &[("fill", &DAM)]).text(&["import", "a.dxf"])),
        &area,
    );
    let millimetres = drawing(4, &[("fill", &DAM)]);
    millimetres.refuses(&["import", "a.dxf"], &["millimetres", "0.1 m", "--unit"]);
    assert_areas(
        &zones(&millimetres.text(&["import", "a.dxf", "--unit", "ft"])),
        &area,
    );
    let large = DAM.map(|point| point.map(|own| 1000.0 * own));
    drawing(0, &[("fill", &large)]).refuses(&["import", "a.dxf"], &["does not say", "--unit"]);
}

#[test]
fn another_kind_of_file_is_named_for_what_it_is() {
    let sandbox = Sandbox::new();
    for (name, kind) in [
        ("a.gsz", "GeoStudio"),
        ("a.DWG", "AutoCAD"),
        ("a.xlsx", "spreadsheet"),
        ("a.dxf", "`import` it"),
        ("a.msh", "file = \"a.msh\""),
    ] {
        sandbox.write(name, b"PK\x03\x04\0\0");
        sandbox.refuses(&["solve", name], &[name, kind]);
    }
    sandbox.refuses(&["import", "a.DWG"], &["save it as DXF"]);
    sandbox.refuses(&["import", "a.dxf"], &["not a DXF drawing"]);
}
