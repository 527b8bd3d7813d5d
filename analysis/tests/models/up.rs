//! When a model on a mesh file must say which way is up.

use scenarios::ModelFile;

/// A section's corners, anticlockwise from the upstream toe.
type Section = [[f64; 2]; 4];

const DAM: Section = [[15.0, 0.0], [65.0, 0.0], [55.0, 8.0], [25.0, 8.0]];
const BLOCK: Section = [[0.0, 0.0], [20.0, 0.0], [20.0, 10.0], [0.0, 10.0]];
const COLUMN: Section = [[0.0, 0.0], [1.0, 0.0], [1.0, 5.0], [0.0, 5.0]];

/// Extrudes the section to six tetrahedra, with `up` up. Its sides are the boundaries 1 (the base) to 4 (upstream).
fn problem(section: Section, length: f64, up: char, rest: &str) -> Result<(), String> {
    let nodes = (0..8).map(|node| {
        let ([x, height], along) = (section[node % 4], length * (node / 4) as f64);
        match up {
            'y' => format!("{node} {x} {height} {along}\n"),
            _ => format!("{node} {x} {along} {height}\n"),
        }
    });
    let tetrahedra = "6\n0 0 1 2 6\n1 0 1 5 6\n2 0 3 2 6\n3 0 3 7 6\n4 0 4 5 6\n5 0 4 7 6";
    let faces = "8 1\n0 0 1 5 1\n1 0 4 5 1\n2 1 2 6 2\n3 1 5 6 2\n\
                 4 3 2 6 3\n5 3 7 6 3\n6 0 3 7 4\n7 0 4 7 4";
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("a.node", &format!("8\n{}", nodes.collect::<String>()));
    write("a.ele", tetrahedra);
    write("a.face", faces);
    write(
        "a.toml",
        &format!("zone = [{{ name = 0, soil = 'loam' }}]\nmesh.file = 'a.node'\n{rest}"),
    );
    let file = ModelFile::read(folder.path().join("a.toml"), &[]);
    file.map(drop).map_err(|error| error.to_string())
}

fn boundaries(conditions: [&str; 2]) -> String {
    let [first, second] = conditions;
    format!("boundary = [{{ name = {first} }}, {{ name = {second} }}]\n")
}

#[test]
fn a_model_drawn_with_y_up_must_say_so_and_one_with_z_up_need_not() {
    const OPEN: &str = "2, seepage_face = true";
    for (section, length, conditions) in [
        (DAM, 2.0, ["4, water_level = 7", OPEN]),
        (DAM, 8.0, ["4, water_level = 2", OPEN]),
        (DAM, 300.0, ["4, water_level = 7", "2, water_level = 1"]),
        (DAM, 2.0, ["4, head = 7", "2, head = 1"]),
        (BLOCK, 1.0, ["4, water_level = 8", OPEN]),
        (BLOCK, 50.0, ["4, water_level = 10", OPEN]),
        (BLOCK, 100.0, ["4, head = 12", "2, head = 10"]),
        (BLOCK, 30.0, ["3, flux = 1e-8", OPEN]),
        (COLUMN, 1.0, ["3, flux = 1e-8", "1, head = 0"]),
        (COLUMN, 1.0, ["3, head = 5", "1, head = 0"]),
        (COLUMN, 1.0, ["3, flux = -1e-9", "1, head = 0"]),
    ] {
        let model = boundaries(conditions);
        assert_eq!(problem(section, length, 'z', &model), Ok(()), "{model}");
        let error = problem(section, length, 'y', &model).expect_err(&model);
        assert!(error.contains("add up = \"y\""), "{model}{error}");
        for stated in ["mesh.up = 'y'", "mesh.up = 'z'"] {
            assert_eq!(
                problem(section, length, 'y', &(model.clone() + stated)),
                Ok(())
            );
        }
    }
}

#[test]
fn a_model_that_only_drains_must_say_which_way() {
    let model = boundaries(["1, seepage_face = true", "2, seepage_face = true"]);
    let error = problem(BLOCK, 1.0, 'z', &model).unwrap_err();
    assert!(error.contains("which way is up"), "{error}");
}
