use super::*;
use crate::{Boundary, Mesh, Problem, Section, Soil, Start};

/// `n` by `n` cells of a unit square, moved by `map`. The cells' left half is a region too.
fn patch(n: u32, map: impl Fn(f64, f64) -> [f64; 2]) -> Section {
    let index = |i: u32, j: u32| i * (n + 1) + j;
    let grid = |count: u32| (0..count).flat_map(move |i| (0..count).map(move |j| (i, j)));
    let unit = |k: u32| f64::from(k) / f64::from(n);
    let side = |i: u32| (0..n).map(|j| [index(i, j), index(i, j + 1)]).collect();
    Section {
        points: grid(n + 1).map(|(i, j)| map(unit(i), unit(j))).collect(),
        triangles: grid(n)
            .flat_map(|(i, j)| {
                let (first, last) = (index(i, j), index(i + 1, j + 1));
                [
                    [first, index(i + 1, j), last],
                    [first, last, index(i, j + 1)],
                ]
            })
            .collect(),
        regions: vec![
            ("left".into(), (0..n * n).collect()),
            ("right".into(), (n * n..2 * n * n).collect()),
        ],
        edges: vec![("in".into(), side(0)), ("out".into(), side(n))],
    }
}

fn solve(mesh: &Mesh, soil: &Soil, inlet: Boundary, outlet: Boundary) -> Flow {
    let builder = Problem::builder(mesh).soil("left", soil.clone());
    let builder = builder.soil("right", soil.clone()).boundary("in", inlet);
    let problem = builder.boundary("out", outlet).build().unwrap();
    problem.solve_steady().unwrap()
}

fn confined(mesh: &Mesh) -> Flow {
    let soil = Soil::saturated(1e-5);
    solve(mesh, &soil, Boundary::Head(10.0), Boundary::Head(6.0))
}

/// A box 4 by 2 by 3, in which the head is 10 - x.
fn block() -> Flow {
    let section = patch(4, |u, v| [4.0 * u, 2.0 * v]);
    confined(&section.extrude(&[0., 1., 3.], |_, _| true).build().unwrap())
}

fn area(outline: &[Polyline]) -> f64 {
    let sides = outline.iter().flat_map(|line| line.windows(2));
    sides.map(|ends| cut::cross(ends[0], ends[1]) / 2.0).sum()
}

#[test]
fn any_plane_through_a_block_gives_its_exact_section() {
    let flow = block();
    let left = flow.mesh().region("left").unwrap();
    // On the outer faces, on inner faces, a rounding error from them, and between.
    let sections = [0.0, 1.0, 1.0 + 1e-13, 1.7, 3.0].map(|at| (Axis::Z, at, 4.0));
    let plans = [0.0, 0.5, 0.8, 2.0].map(|at| (Axis::Y, at, 6.0));
    for (normal, at, left_area) in sections.into_iter().chain(plans) {
        let slice = flow.slice(normal, at);
        assert_eq!(slice.outline(left).len(), 1, "{normal:?} = {at}");
        assert!((area(&slice.outline(left)) - left_area).abs() < 1e-9);
        let above = slice.heads().areas_above(&[5.0, 8.7, 11.0]);
        for (outline, width) in above.iter().zip([4.0, 1.3, 0.0]) {
            assert!((area(outline) - width * left_area / 2.0).abs() < 1e-5);
        }
        let gradients = slice.gradients(0.0).range().unwrap();
        assert!(gradients.iter().all(|own| (own - 1.0).abs() < 1e-6));
        let contours = slice.heads().contours(8.7);
        assert_eq!(contours.len(), 1);
        assert!(contours[0].iter().all(|[x, _]| (x - 1.3).abs() < 1e-6));
        let inlet = slice.trace(flow.mesh().surface("in").unwrap());
        let length: f64 = inlet.iter().map(|[a, b]| (a[1] - b[1]).abs()).sum();
        assert!((length - left_area / 2.0).abs() < 1e-9);
        let lines = slice.flow_lines(3);
        assert_eq!(lines.len(), 3);
        for line in lines {
            assert_eq!([line[0][0], line[line.len() - 1][0]], [0.0, 4.0]);
            assert!(
                line.iter()
                    .all(|point| (point[1] - line[0][1]).abs() < 1e-5)
            );
        }
    }
    assert_eq!(flow.slice(Axis::X, 1.0).axes(), [Axis::Z, Axis::Y]);
    assert_eq!(flow.slice(Axis::Z, 3.1).heads().range(), None);
}

#[test]
fn the_edges_of_a_section_are_each_drawn_once() {
    let flow = confined(&patch(4, |u, v| [4.0 * u, 3.0 * v]).plane_mesh().unwrap());
    let lines = flow.slice(Axis::Z, 0.0).edges();
    let sides = lines.iter().flat_map(|line| line.array_windows());
    let length: f64 = sides.map(|[a, b]| (a[0] - b[0]).hypot(a[1] - b[1])).sum();
    assert_eq!(length, 5.0 * (4.0 + 3.0) + 16.0 * 1.25);
}

#[test]
fn flow_lines_round_a_bend_are_circles_that_share_the_flow_equally() {
    // Between radii 1 and e the flow inside radius r grows as ln r.
    let bend = patch(32, |u, v| {
        [(3.0 * u).cos(), (3.0 * u).sin()].map(|c| c * v.exp())
    });
    let flow = confined(&bend.plane_mesh().unwrap());
    let mut lines = flow.slice(Axis::Z, 0.0).flow_lines(4);
    lines.sort_by(|a, b| a[0][0].total_cmp(&b[0][0]));
    assert_eq!(lines.len(), 4);
    for (line, share) in lines.iter().zip([0.2, 0.4, 0.6, 0.8]) {
        assert!(
            line.iter()
                .all(|[x, y]| (x.hypot(*y).ln() - share).abs() < 0.02)
        );
        let [x, y] = line[line.len() - 1];
        assert!((y.atan2(x) - 3.0).abs() < 1e-9);
    }
}

#[test]
fn the_phreatic_line_runs_from_the_reservoir_to_the_top_of_the_seepage_face() {
    let mesh = patch(40, |u, v| [5.0 * u, 11.0 * v]).plane_mesh().unwrap();
    let levels = [9.9, 2.3].map(Boundary::WaterLevel);
    let flow = solve(&mesh, &Soil::SAND, levels[0], levels[1]);
    assert_eq!(flow.seepage_face("in").unwrap(), None);
    let face = flow.seepage_face("out").unwrap().unwrap();
    assert!((face.bottom - 2.3).abs() < 1e-8 && (6.0..6.9).contains(&face.top[1]));
    assert!((face.area - (face.top[1] - face.bottom)).abs() < 1e-9);

    let slice = flow.slice(Axis::Z, 0.0);
    let [line] = &slice.phreatic_lines()[..] else {
        panic!("one line")
    };
    for (end, expected) in [
        (line[0], [0.0, 9.9]),
        (line[line.len() - 1], [5.0, face.top[1]]),
    ] {
        assert!(
            (end[0] - expected[0]).hypot(end[1] - expected[1]) < 1e-4,
            "{end:?}"
        );
    }
    let whole = &slice.heads().contours(8.0)[0];
    let wet = slice.saturated_parts(whole, 8.0).concat();
    assert!((wet.iter().map(|point| point[1]).fold(0.0, f64::max) - 8.0).abs() < 1e-12);
    assert!(
        slice
            .flow_lines(9)
            .iter()
            .all(|line| line[line.len() - 1][0] == 5.0)
    );
}

#[test]
fn a_draining_block_has_flow_lines_that_end_at_its_outlets() {
    let mesh = patch(12, |u, v| [4.0 * u, 2.0 * v]).plane_mesh().unwrap();
    let low = Boundary::WaterLevel(0.5);
    let problem = solve(&mesh, &Soil::LOAM, low, low).problem().clone();
    let mut run = problem.transient(Start::Hydrostatic(2.0)).unwrap();
    let flow = run.advance_to(3600.0).unwrap();
    let lines = flow.slice(Axis::Z, 0.0).flow_lines(6);
    let ending_at = |x| {
        lines
            .iter()
            .filter(|line| line[line.len() - 1][0] == x)
            .count()
    };
    assert_eq!([0.0, 4.0].map(ending_at), [3, 3]);
    assert!(lines.iter().all(|line| line[0][1] > 1.0), "{lines:?}");
}

#[test]
fn flow_lines_start_from_a_boundary_inside_the_soil_too() {
    let mut section = patch(4, |u, v| [4.0 * u, 2.0 * v]);
    section.edges[0].1 = (10..14).map(|point| [point, point + 1]).collect();
    let flow = confined(&section.plane_mesh().unwrap());
    let lines = flow.slice(Axis::Z, 0.0).flow_lines(4);
    assert_eq!(lines.len(), 4);
    for (line, y) in lines.iter().zip([0.4, 0.8, 1.2, 1.6]) {
        assert_eq!([line[0][0], line[line.len() - 1][0]], [2.0, 4.0]);
        assert!((line[0][1] - y).abs() < 1e-6);
    }
}

#[test]
fn a_vtu_file_reads_back_with_its_fields() {
    use vtkio::model::{Attribute, DataSet, Vtk};

    let (flow, mut file) = (block(), Vec::new());
    flow.write_vtu(&["right"], &mut file).unwrap();
    let DataSet::UnstructuredGrid { pieces, .. } = Vtk::parse_xml(&file[..]).unwrap().data else {
        panic!("an unstructured grid")
    };
    let piece = pieces[0].load_piece_data(None).unwrap();
    let array = |name: &str| {
        let mut arrays = piece.data.point.iter().chain(&piece.data.cell);
        match arrays.find(|array| array.name() == name) {
            Some(Attribute::DataArray(array)) => array.data.cast_into::<f64>().unwrap(),
            _ => panic!("no {name}"),
        }
    };
    assert_eq!(piece.cells.num_cells(), flow.mesh().tetrahedra().len());
    assert_eq!(array("head"), flow.heads());
    assert!((array("pore_pressure")[0] - 98.1).abs() < 1e-9);
    assert!(
        array("velocity")
            .chunks(3)
            .all(|v| (v[0] - 1e-5).abs() < 1e-11)
    );
    assert_eq!(array("region").iter().sum::<f64>(), -96.0);
}
