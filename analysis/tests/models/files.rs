//! Model files with meshes, and what is said about files that are wrong.

use analysis::{AnalysisError, Options};
use scenarios::{Model, ModelFile};

use crate::{assert_near, example, model, steady};

/// Two unit cubes in a row as TetGen files, which share their middle face or only touch there.
fn cubes(folder: &std::path::Path, joined: bool) {
    let second = if joined { 4 } else { 8 };
    let stations = if joined {
        vec![0, 1, 2]
    } else {
        vec![0, 1, 1, 2]
    };
    let nodes = stations
        .iter()
        .flat_map(|x| (0..4).map(move |k| format!("{x} {} {}", k % 2, k / 2)));
    let paths = [[1, 3], [1, 5], [2, 3], [2, 6], [4, 5], [4, 6]];
    let tetrahedra = [(0, 1), (second, 2)]
        .into_iter()
        .flat_map(|(first, region)| {
            paths
                .map(|[a, b]| format!("{first} {} {} {} {region}", first + a, first + b, first + 7))
        });
    let faces = [(0, 1), (second + 4, 2)]
        .into_iter()
        .flat_map(|(first, marker)| {
            [1, 2].map(|middle| format!("{first} {} {} {marker}", first + middle, first + 3))
        });
    let write = |extension: &str, header: &str, rows: Vec<String>| {
        let lines: String = rows
            .iter()
            .enumerate()
            .map(|(index, row)| format!("{index} {row}\n"))
            .collect();
        std::fs::write(
            folder.join(format!("cubes.{extension}")),
            format!("{} {header}\n{lines}", rows.len()),
        )
        .unwrap();
    };
    write("node", "3 0 0", nodes.collect());
    write("ele", "4 1", tetrahedra.collect());
    write("face", "1", faces.collect());
}

const ON_CUBES: &str = "
[mesh]
file = 'cubes.node'
[[zone]]
name = 1
soil = { ks = 3, curve = 'saturated' }
[[zone]]
name = '2'
soil = { ks = 6, curve = 'saturated' }
[[boundary]]
name = 1
head = 1
[[boundary]]
name = 2
head = 0
";

fn discharge(text: &str, joined: bool, refine: f64) -> Result<f64, AnalysisError> {
    let folder = tempfile::tempdir().unwrap();
    cubes(folder.path(), joined);
    std::fs::write(folder.path().join("model.toml"), text).unwrap();
    let file = ModelFile::read(folder.path().join("model.toml"), &[])?;
    Ok(analysis::solve(&file.model, &Options::refined(refine))?
        .flow
        .discharge())
}

#[track_caller]
fn assert_refused(text: &str, changes: &[(&str, &str, &str)]) {
    for (old, new, message) in changes {
        assert!(text.contains(old), "{old}");
        let error = discharge(&text.replacen(old, new, 1), true, 1.0)
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_mesh_beside_the_file_takes_tags_and_a_unit() {
    assert_near(discharge(ON_CUBES, true, 1.0).unwrap(), 2.0, 1e-9);
    let in_feet = ON_CUBES.replace("[mesh]", "[mesh]\nunit = 'ft'");
    assert_near(discharge(&in_feet, true, 1.0).unwrap(), 2.0 * 0.3048, 1e-9);
}

#[test]
fn up_is_the_direction_of_soil_anisotropy() {
    let layered = ON_CUBES
        .replace("ks = 3", "ks = 12, anisotropy = 4")
        .replace("[mesh]", "[mesh]\nup = 'X'");
    assert_near(discharge(&layered, true, 1.0).unwrap(), 2.0, 1e-9);
}

#[test]
fn cubes_that_only_touch_are_reported() {
    let error = discharge(ON_CUBES, false, 1.0).unwrap_err().to_string();
    assert!(
        error.contains("gap near") && error.contains("share no nodes"),
        "{error}"
    );
}

#[test]
fn mistakes_with_a_mesh_are_named() {
    assert!(
        discharge(ON_CUBES, true, 1.5)
            .unwrap_err()
            .to_string()
            .contains("use 2, 4 or 8")
    );
    assert_refused(
        ON_CUBES,
        &[
            ("name = 2\nhead", "name = 'outlet'\nhead", "model.toml:13: "),
            (
                "[[zone]]\nname = '2'\nsoil = { ks = 6, curve = 'saturated' }",
                "",
                "region \"2\" has no soil",
            ),
            ("cubes.node", "none.msh", "none.msh: "),
            (
                "head = 0",
                "head = 0\nalong = [[0, 0], [1, 1]]",
                "remove this",
            ),
            ("[mesh]", "[section]\n[mesh]", "keep one"),
            (
                "[mesh]",
                "probe = [{ name = 'P', at = [3, 0, 0] }]\n[mesh]",
                "\"P\" at (3, 0, 0) is outside",
            ),
        ],
    );
}

#[test]
fn mistakes_in_a_section_are_named() {
    assert_refused(
        example("bowles.toml"),
        &[
            ("water_level", "water_levl", "did you mean `water_level`"),
            (
                "[50, 20], [60, 20]",
                "[60, 20], [50, 20]",
                "model.toml:6: the outline of zone \"fill\" crosses itself",
            ),
            (
                "[[60, 20], [100, 0]]",
                "[[60, 20], [100, 1]]",
                "model.toml:16: boundary \"downstream\" is not on the model at (100, 1)",
            ),
            ("18.5", "[[0, 18], [9, 0]]", "needs a [transient]"),
            ("18.5", "18.5\nhead = 3", "keep one"),
            ("= true", "= false", "leave it out"),
            ("\"downstream\"", "\"upstream\"", "already taken"),
            (
                "[section]",
                "[section]\nelement_size = 1e-9",
                "more than 2000000 points",
            ),
            ("[section]", "[transient]\nend = 5", "add `theta_s`"),
            (
                "[section]",
                "[[cutoff]]\nalong = [[55, 0], [55, 20]]",
                "seal off",
            ),
        ],
    );
}

#[test]
fn the_starter_solves_steady_and_transient() {
    let flow = steady(&model(Model::STARTER), 0.5);
    assert!(flow.discharge() > 0.0 && flow.seepage_face("downstream").unwrap().is_some());
    let (steady_part, transient_part) = Model::STARTER.split_once("# [transient]").unwrap();
    let uncommented = format!(
        "{steady_part}[transient]{}",
        transient_part.replace("\n# ", "\n")
    );
    assert_eq!(
        model(&uncommented).transient.as_ref().unwrap().times.len(),
        10
    );
}
