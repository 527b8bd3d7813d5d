//! Files from real Gmsh and TetGen, files with odd but legal content, and damaged files.

use std::path::{Path, PathBuf};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const GMSH: [&str; 11] = [
    "ascii-22.msh",
    "binary-22.msh",
    "ascii-41.msh",
    "binary-41.msh",
    "second-order-41.msh",
    "ascii-42.msh",
    "binary-42.msh",
    "parametric-22.msh",
    "parametric-binary-22.msh",
    "incomplete-third-order-42.msh",
    "save-all-42.msh",
];

pub(super) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/meshes")
        .join(name)
}

pub(super) fn from_bytes(bytes: &[u8]) -> Result<Mesh, ReadError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.msh"), bytes).unwrap();
    Mesh::read_gmsh(folder.path().join("a.msh"))
}

pub(super) fn volume(mesh: &Mesh, region: &str) -> f64 {
    let tetrahedra = &mesh.region(region).unwrap().tetrahedra;
    tetrahedra
        .iter()
        .map(|&index| mesh.shape(index as usize).volume())
        .sum()
}

pub(super) fn area(mesh: &Mesh, surface: &str) -> f64 {
    let triangles = &mesh.surface(surface).unwrap().triangles;
    triangles
        .iter()
        .map(|&corners| crate::mesh::shape::Triangle::new(mesh.nodes(), corners).area())
        .sum()
}

#[track_caller]
pub(super) fn assert_close<const N: usize>(found: [f64; N], expected: [f64; N]) {
    assert!(
        found
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 1e-9),
        "{found:?}"
    );
}

#[test]
fn every_gmsh_format_gives_the_same_groups() {
    for name in GMSH {
        let mesh = Mesh::read_gmsh(fixture(name)).unwrap();
        assert_close([mesh.volume()], [2.0]);
        assert_close(
            ["fine sand", "1", "7", "all", "9"].map(|region| volume(&mesh, region)),
            [1.0, 1.0, 1.0, 2.0, 2.0],
        );
        assert_close(
            ["inlet", "2", "ends"].map(|surface| area(&mesh, surface)),
            [1.0, 1.0, 2.0],
        );
    }
}

#[test]
fn tetgen_gives_regions_and_markers() {
    for name in ["blocks.1.node", "blocks.1.ele", "second-order.face"] {
        let mesh = MeshFile::read(fixture(name))
            .unwrap()
            .scaled(2.0)
            .into_mesh(Axis::Y)
            .unwrap();
        assert_close(["1", "7"].map(|region| volume(&mesh, region)), [8.0, 8.0]);
        assert_close(
            ["1", "2", "3", "4"].map(|surface| area(&mesh, surface)),
            [4.0, 4.0, 4.0, 32.0],
        );
    }
    let missing = Mesh::read_tetgen(fixture("none.ele")).unwrap_err();
    assert!(missing.path.ends_with("none.node"));
}

#[test]
fn tetgen_rows_may_have_commas_and_headers_may_be_short() {
    let commas = |text: &str, comma: &str| {
        let rows = text
            .lines()
            .map(|row| Vec::from_iter(row.split_whitespace()).join(comma));
        rows.collect::<Vec<_>>().join("\n")
    };
    let folder = tempfile::tempdir().unwrap();
    for (comma, line_end) in [(",", "\n"), (", ", "\r\n"), (" , ", "\r")] {
        for ending in ["node", "ele", "face"] {
            let mut text = std::fs::read_to_string(fixture(&format!("blocks.1.{ending}"))).unwrap();
            if ending == "node" {
                text.replace_range(text.find(' ').unwrap()..text.find('\n').unwrap(), "");
            }
            let path = folder.path().join("a").with_extension(ending);
            std::fs::write(path, commas(&text, comma).replace('\n', line_end)).unwrap();
        }
        let mesh = Mesh::read_tetgen(folder.path().join("a.ele")).unwrap();
        assert_close([volume(&mesh, "7"), area(&mesh, "4")], [1.0, 8.0]);
    }
    std::fs::write(folder.path().join("a.node"), "1\n1 0,5 0,5 0,5").unwrap();
    let error = Mesh::read_tetgen(folder.path().join("a.ele")).unwrap_err();
    assert!(error.to_string().contains("found \"0,5\""), "{error}");
}

#[test]
fn format_2_2_saved_with_every_element_is_refused_by_its_cause() {
    let error = Mesh::read_gmsh(fixture("save-all-22.msh")).unwrap_err();
    assert!(error.to_string().contains("Mesh.SaveAll"), "{error}");
}

#[test]
fn a_name_keeps_its_accents_in_any_encoding() {
    let text = std::fs::read_to_string(fixture("ascii-41.msh")).unwrap();
    let text = text.replace("fine sand", "núcleo");
    let utf_16 = std::iter::once(0xfeff).chain(text.encode_utf16());
    for bytes in [
        utf_16.flat_map(u16::to_le_bytes).collect(),
        text.chars().map(|latin| latin as u8).collect(),
        text.into_bytes(),
    ] {
        assert_close([volume(&from_bytes(&bytes).unwrap(), "núcleo")], [1.0]);
    }
}

const ODD_TAGS: &str = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n6\n7 0 0 0\n100 1 0 0\n3 0 1 0\n\
    55 9 9 9\n1000000 0 0 1\n0 0 0 -1\n$EndNodes\n$Elements\n2\n1 4 2 0 5 7 100 3 1000000\n2 4 2 0 6 7 100 3 0\n$EndElements\n";

#[test]
fn node_tags_may_be_sparse_unordered_unused_or_zero() {
    for text in [
        ODD_TAGS.to_owned(),
        format!("{ODD_TAGS}$Project name\ndam A\n$EndProject name\n"),
        format!("\u{feff}{}", ODD_TAGS.replace('\n', "\r\n\r\n")),
    ] {
        let mesh = from_bytes(text.as_bytes()).unwrap();
        assert_eq!(mesh.nodes().len(), 5);
        assert_close(
            ["0", "5"].map(|region| volume(&mesh, region)),
            [1.0 / 3.0, 1.0 / 6.0],
        );
    }
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (old, new, message) in [
        (
            "100 1 0 0",
            "100 1,5 0 0",
            "a.msh:7: expected a coordinate such as 1.5 but found \"1,5\"",
        ),
        ("55 9", "3 9", "a.msh:9: node 3 is defined twice"),
        ("100 3 0\n", "100 3 8\n", "a.msh:16: an element uses node 8"),
        ("2 4 2", "2 35 2", "element type 35 is not supported"),
        ("2.2 0", "4 0", "format 4.0 is not supported"),
        ("$Nodes\n6", "$Nodes\n999999999999", "past the limit"),
        ("$Elements\n2", "$Elements\n1", "expected $EndElements"),
        ("0\n$EndElements\n", "", "incomplete"),
        ("$MeshFormat", "Point(1)", "not a Gmsh mesh"),
    ] {
        let error = from_bytes(ODD_TAGS.replace(old, new).as_bytes())
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{error}");
    }
}

/// Overwrites, removes or repeats a few bytes.
fn damage(bytes: &mut Vec<u8>, random: &mut ChaCha8Rng) {
    const WORDS: [&[u8]; 8] = [
        b"0",
        b"-1",
        b"nan",
        b"29999999",
        b"18446744073709551615",
        b"\n",
        b"\xff\xff\xff\x7f",
        b"\0\0\0\0",
    ];
    for _ in 0..random.random_range(1..4) {
        // Headers matter most, so early bytes are hit more often.
        let start = (random.random::<f64>().powi(2) * bytes.len() as f64) as usize;
        let word = WORDS[random.random_range(0..WORDS.len())];
        let (removed, inserted) = match random.random_range(0..4) {
            0 => (1, vec![random.random()]),
            1 => (word.len(), word.to_vec()),
            2 => (1, word.to_vec()),
            _ => (random.random_range(1..40), Vec::new()),
        };
        bytes.splice(start..bytes.len().min(start + removed), inserted);
    }
}

#[test]
fn damaged_files_give_a_sound_mesh_or_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let tetgen = ["blocks.1.node", "blocks.1.ele", "blocks.1.face"];
    for name in GMSH
        .into_iter()
        .chain(tetgen)
        .chain(["hybrid.msh", "section.msh"])
    {
        for part in tetgen {
            std::fs::copy(fixture(part), folder.path().join(part)).unwrap();
        }
        let (original, path) = (
            std::fs::read(fixture(name)).unwrap(),
            folder.path().join(name),
        );
        for _ in 0..300 {
            let mut bytes = original.clone();
            damage(&mut bytes, &mut random);
            std::fs::write(&path, bytes).unwrap();
            match MeshFile::read(&path).and_then(|file| file.into_mesh(Axis::Y)) {
                Ok(mesh) => assert!(mesh.volume() > 0.0 && mesh.volume().is_finite()),
                Err(error) => assert!(error.to_string().len() < 400, "{error}"),
            }
        }
    }
}

pub(super) fn petsc(name: &str) -> Result<Mesh, ReadError> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/reference/gmsh");
    Mesh::read_gmsh(folder.join(format!("petsc_{name}")))
}

#[test]
#[ignore = "reads PETSc's meshes, which are not in the repository"]
fn shared_petsc_meshes() {
    for format in [
        "ascii.msh2",
        "binary.msh2",
        "ascii-64.msh",
        "binary-64.msh",
        "binary-32.msh",
    ] {
        let mesh = petsc(&format!("gmsh-3d-{format}")).unwrap();
        assert_eq!((mesh.nodes().len(), mesh.tetrahedra().len()), (131, 364));
        assert_close(
            [
                volume(&mesh, "domain"),
                volume(&mesh, "1"),
                area(&mesh, "boundary"),
            ],
            [1.0, 1.0, area(&mesh, "1")],
        );
    }
    for name in [
        "mesh-3d-box-innersphere.msh",
        "mesh-3d-box-innersphere_bin.msh",
    ] {
        let mesh = petsc(name).unwrap();
        let counts: Vec<_> = mesh
            .regions()
            .iter()
            .map(|region| region.tetrahedra.len())
            .collect();
        assert_eq!(counts, [485, 92]);
        assert_close([mesh.volume()], [1.0]);
    }
    assert_eq!(petsc("gmsh-tet.msh").unwrap().tetrahedra().len(), 1);
    assert_eq!(
        petsc("doublet-tet.msh")
            .unwrap()
            .region("0")
            .unwrap()
            .tetrahedra,
        [0, 1]
    );
    assert_close(
        [volume(&petsc("tets-q2.msh").unwrap(), "MyTetrahedron")],
        [2.0 / 3.0],
    );
    assert!(
        petsc("gmsh-3d-ascii.msh4")
            .unwrap_err()
            .to_string()
            .contains("4.0")
    );
}

#[test]
#[ignore = "reads meshes that are not in the repository"]
fn shared_unusual_meshes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/cases/files");
    for name in [
        "parametric-nodes.msh",
        "attribute.msh",
        "third-order-incomplete.msh",
        "comma.node",
        "short.node",
    ] {
        let file = MeshFile::read(folder.join(name)).unwrap();
        let mesh = file.into_mesh(Axis::Z).unwrap();
        let sizes = [volume(&mesh, "1"), volume(&mesh, "2"), area(&mesh, "11")];
        assert_close(sizes, [1.0; 3]);
    }
}
