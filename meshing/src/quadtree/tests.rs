//! Meshes of drawings: that they fill the zones, conform, and cannot overshoot.

use std::collections::HashMap;

use fem3d::{Boundary, Section, Soil};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::geometry::{Line, Metric, Polygon, Vec2, cyclic_pairs};
use crate::{Cutoff, Drawing, NamedBoundary, Zone};

type Points = Vec<[f64; 2]>;

#[derive(Debug, Default)]
struct Sketch {
    zones: Vec<(Points, Soil)>,
    boundaries: Vec<(Points, Boundary)>,
    cutoffs: Vec<Points>,
    element_size: Option<f64>,
}

impl Sketch {
    fn of(outlines: &[&[[f64; 2]]]) -> Self {
        let zones = outlines
            .iter()
            .map(|outline| (outline.to_vec(), Soil::saturated(1e-5)));
        Self {
            zones: zones.collect(),
            ..Self::default()
        }
    }

    fn with_head(mut self, along: &[[f64; 2]]) -> Self {
        self.boundaries.push((along.to_vec(), Boundary::Head(1e3)));
        self
    }

    fn mesh(&self, refine: f64) -> Result<Section, String> {
        let names = || ('a'..).map(String::from);
        let zones = self
            .zones
            .iter()
            .zip(names())
            .map(|((outline, soil), name)| Zone::new(name, outline.clone(), soil.clone()));
        let boundaries = self
            .boundaries
            .iter()
            .zip(names())
            .map(|((along, condition), name)| NamedBoundary::new(name, along.clone(), *condition));
        let cutoffs = self
            .cutoffs
            .iter()
            .cloned()
            .map(|along| Cutoff { along, z: None });
        let drawing = Drawing {
            zones: zones.collect(),
            boundaries: boundaries.collect(),
            cutoffs: cutoffs.collect(),
            element_size: self.element_size,
            ..Drawing::default()
        };
        let meshed = super::triangulate(&drawing, refine);
        meshed
            .map(|own| own.section)
            .map_err(|error| error.to_string())
    }

    /// Meshes the sketch and checks the mesh, whose outer sides must add up to `perimeter`.
    fn checked(&self, perimeter: f64) -> Section {
        let section = self
            .mesh(1.0)
            .unwrap_or_else(|error| panic!("{error}: {self:?}"));
        let place = |point: u32| Vec2::from(section.points[point as usize]);
        let mut uses = HashMap::<_, u32>::new();
        for ((outline, soil), (_, triangles)) in self.zones.iter().zip(&section.regions) {
            let metric = Metric::isotropic(soil);
            let mut area = area(outline);
            let mut conductances = HashMap::<_, f64>::new();
            for corners in triangles
                .iter()
                .map(|&triangle| section.triangles[triangle as usize])
            {
                let triangle_area = Polygon::of(&corners.map(place)).signed_area();
                assert!(triangle_area > 0.0, "{self:?}");
                area -= triangle_area;
                for ([from, to], apex) in
                    cyclic_pairs(&corners).zip([corners[2], corners[0], corners[1]])
                {
                    let [a, b] = [from, to].map(|end| metric.apply(place(end) - place(apex)));
                    *conductances
                        .entry((from.min(to), from.max(to)))
                        .or_default() += a.dot(&b) / a.perp(&b);
                    *uses.entry((from.min(to), from.max(to))).or_default() += 1;
                }
            }
            assert!(
                area.abs() < 1e-6 * perimeter.powi(2),
                "{area} m² unfilled in {self:?}"
            );
            let least = conductances.into_values().fold(0.0, f64::min);
            assert!(least > -0.01, "an edge conducts {least} in {self:?}");
        }
        let outer = uses.iter().filter(|(_, count)| **count == 1);
        let length: f64 = outer
            .map(|(&(from, to), _)| Line(place(from), place(to)).length())
            .sum();
        assert!(
            (length / perimeter - 1.0).abs() < 1e-5,
            "outer sides of {length} in {self:?}"
        );
        section
    }
}

fn rectangle([left, right]: [f64; 2], [bottom, top]: [f64; 2]) -> Points {
    vec![[left, bottom], [right, bottom], [right, top], [left, top]]
}

fn length(section: &Section, boundary: usize) -> f64 {
    let place = |point: u32| Vec2::from(section.points[point as usize]);
    section.edges[boundary]
        .1
        .iter()
        .map(|&[from, to]| Line(place(from), place(to)).length())
        .sum()
}

#[test]
fn random_zoned_dams_mesh_soundly() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    for _ in 0..25 {
        let mut between = |low: f64, high: f64| low * (high / low).powf(random.random());
        let (height, slope, crest) = (between(3.0, 100.0), between(1.0, 6.0), between(2.0, 10.0));
        let (depth, apron) = (height * between(0.02, 3.0), height * between(0.1, 10.0));
        let (toe, top) = (crest + slope * height, crest * between(0.001, 0.9));
        let base = top + height * between(1e-4, 0.5);
        let shell = |side: f64| {
            [[toe, 0.0], [crest, height], [top, height], [base, 0.0]].map(|[x, y]| [side * x, y])
        };
        let core = [[-base, 0.0], [base, 0.0], [top, height], [-top, height]];
        let ground = rectangle([-toe - apron, toe + apron], [-depth, 0.0]);
        let mut sketch = Sketch::of(&[&shell(-1.0), &core, &shell(1.0), &ground]);
        for (_, soil) in &mut sketch.zones {
            (soil.ks, soil.anisotropy) = (between(1e-9, 1e-3), between(0.5, 100.0));
        }
        let level = height * between(0.1, 1.0);
        let face = |side: f64| {
            vec![
                [side * (toe + apron), 0.0],
                [side * toe, 0.0],
                [side * crest, height],
            ]
        };
        sketch.boundaries = vec![
            (face(-1.0), Boundary::WaterLevel(level)),
            (face(1.0), Boundary::SeepageFace),
        ];
        let (pile_x, pile) = (-base * between(0.1, 0.9), depth * between(0.1, 0.99));
        sketch.cutoffs = vec![vec![[pile_x, 0.0], [pile_x, -pile]]];

        let wetted = apron + height.hypot(slope * height);
        let section = sketch.checked(2.0 * (wetted + crest + depth + toe + apron + pile));
        assert!((length(&section, 0) / wetted - 1.0).abs() < 1e-9);
        assert!(
            section
                .points
                .iter()
                .any(|point| (point[1] - level).abs() < 1e-9)
        );
        assert!(
            section.points.len() < 40_000,
            "{} points in {sketch:?}",
            section.points.len()
        );
    }
}

#[test]
fn a_thinner_wall_takes_no_more_nodes() {
    let nodes = |half: f64| {
        let ground = [
            [-40.0, 0.0],
            [40.0, 0.0],
            [40.0, 10.0],
            [half, 10.0],
            [half, 4.0],
            [-half, 4.0],
            [-half, 10.0],
            [-40.0, 10.0],
        ];
        let mut sketch = Sketch::of(&[&ground, &rectangle([-half, half], [4.0, 10.0])]);
        sketch.zones[1].1.ks = 1e-11;
        sketch.checked(180.0).points.len()
    };
    assert!(nodes(1e-4) < nodes(0.05) * 3 / 2);
}

#[test]
fn nodes_pass_through_a_tall_stack_of_thin_layers() {
    let level = |layer: u32| f64::from(layer) / 20.0;
    let layer = |layer| rectangle([0.0, 100.0], [level(layer), level(layer + 1)]);
    let layers = Vec::from_iter((0..250).map(layer));
    let sketch = Sketch::of(&Vec::from_iter(layers.iter().map(Vec::as_slice)));
    let sketch = sketch.with_head(&[[10.1, 0.0], [31.3, 0.0]]);
    sketch.checked(225.0);
}

#[test]
fn a_cutoff_is_slit_through_every_layer() {
    let mut sketch = Sketch::of(&[
        &rectangle([0.0, 20.0], [0.0, 4.0]),
        &rectangle([0.0, 20.0], [4.0, 8.0]),
    ]);
    sketch.cutoffs = vec![
        vec![[10.0, 8.0], [10.0, 2.0], [13.0, 2.0]],
        vec![[8.0, 6.0], [12.0, 6.0]],
    ];
    sketch.checked(56.0 + 2.0 * (6.0 + 3.0 + 4.0));
    sketch.cutoffs = vec![vec![[10.0, 9.0], [10.0, 2.0]]];
    assert!(
        sketch
            .mesh(1.0)
            .unwrap_err()
            .contains("outside the model at (10, 8.5)")
    );
}

#[test]
fn an_outline_can_go_around_a_hole() {
    let ring = [
        [0., 0.],
        [9., 0.],
        [9., 9.],
        [0., 9.],
        [0., 0.],
        [3., 3.],
        [3., 6.],
        [6., 6.],
        [6., 3.],
        [3., 3.],
    ];
    let hole = rectangle([3.0, 6.0], [3.0, 6.0]);
    Sketch::of(&[&ring]).checked(48.0);
    Sketch::of(&[&ring, &hole]).checked(36.0);
}

#[test]
fn a_column_is_one_element_wide() {
    let mut sketch =
        Sketch::of(&[&rectangle([0.0, 3.0], [0.0, 1.0])]).with_head(&[[0.0, 1.0], [3.0, 1.0]]);
    assert_eq!(sketch.checked(8.0).points.len(), 2 * 401);
    sketch.element_size = Some(0.025);
    assert_eq!(sketch.mesh(1.5).unwrap().points.len(), 2 * 61);
}

#[test]
fn refining_divides_every_size_up_to_a_limit() {
    let sketch =
        Sketch::of(&[&rectangle([0.0, 50.0], [0.0, 10.0])]).with_head(&[[0.0, 10.0], [20.0, 10.0]]);
    let nodes = |refine| sketch.mesh(refine).unwrap().points.len() as f64;
    assert!((3.6..4.4).contains(&(nodes(2.0) / nodes(1.0))));
    assert!(
        sketch
            .mesh(1e3)
            .unwrap_err()
            .contains("more than 2000000 points")
    );
}

#[test]
fn gaps_between_zones_are_refused() {
    let base = rectangle([0.0, 20.0], [0.0, 4.0]);
    let apart = Sketch::of(&[&base, &rectangle([2.0, 9.0], [4.01, 8.0])])
        .mesh(1.0)
        .unwrap_err();
    assert!(
        apart.contains("\"b\" is not joined to zone \"a\": the gap is 0.0100 m at (2, 4.01)"),
        "{apart}"
    );
    let lifted = [
        [0.0, 4.0],
        [5.0, 4.0],
        [20.0, 4.01],
        [20.0, 8.0],
        [0.0, 8.0],
    ];
    let sliver = Sketch::of(&[&base, &lifted]).mesh(1.0).unwrap_err();
    assert!(sliver.contains("sliver of a gap at (5, 4)"), "{sliver}");
}

#[test]
fn a_hairline_gap_is_a_pile_in_one_soil_and_a_slip_between_two() {
    let blocks = [[0.0, 9.0], [9.003, 20.0]].map(|across| rectangle(across, [4.0, 8.0]));
    let mut sketch = Sketch::of(&[&rectangle([0.0, 20.0], [0.0, 4.0]), &blocks[0], &blocks[1]]);
    sketch.checked(64.0);
    sketch.zones[2].1.ks = 1e-8;
    assert!(sketch.mesh(1.0).unwrap_err().contains("gap at (9, 6)"));
}

#[test]
fn a_boundary_must_follow_the_outlines() {
    let dam = || Sketch::of(&[&[[0.0, 0.0], [30.0, 10.0], [40.0, 10.0], [60.0, 0.0]]]);
    let refusal = |sketch: Sketch| sketch.mesh(1.0).unwrap_err();
    let rounded = dam()
        .with_head(&[[0.0, 0.0], [20.0, 6.67]])
        .mesh(1.0)
        .unwrap();
    assert!((length(&rounded, 0) - 21.083).abs() < 1e-3);
    assert!(
        refusal(dam().with_head(&[[0.0, 0.0], [30.0, 11.0]]))
            .contains("not on the model at (30, 11)")
    );
    assert!(
        refusal(dam().with_head(&[[0.0, 0.0], [40.0, 10.0]]))
            .contains("between (0, 0) and (40, 10)")
    );
    assert!(refusal(dam().with_head(&[[5.0, 0.0], [5.0, 0.0]])).contains("no length"));
    let twice = dam()
        .with_head(&[[0.0, 0.0], [30.0, 0.0]])
        .with_head(&[[20.0, 0.0], [60.0, 0.0]]);
    assert!(refusal(twice).contains("both cover (25, 0)"));
}

#[test]
fn any_points_give_a_mesh_or_a_reason() {
    let mut random = ChaCha8Rng::seed_from_u64(8);
    let mut meshed = 0;
    for _ in 0..10_000 {
        // Points on a small grid, some a hair off it, make every kind of touch and near miss.
        let hair = [0.0, 1e-9, 1e-7, 1e-5, 1e-3][random.random_range(0..5)];
        let (zones, corners) = (random.random_range(1..3), random.random_range(3..7));
        let mut points = |count| -> Points {
            let mut coordinate = |_| {
                f64::from(random.random_range(0..4)) + hair * f64::from(random.random_range(-1..2))
            };
            (0..count).map(|_| [0, 1].map(&mut coordinate)).collect()
        };
        let sketch = Sketch {
            zones: (0..zones)
                .map(|_| (points(corners), Soil::saturated(1e-5)))
                .collect(),
            cutoffs: (0..corners % 2).map(|_| points(2)).collect(),
            ..Sketch::default()
        };
        match sketch.mesh(0.1) {
            Ok(section) => {
                let drawn: f64 = sketch.zones.iter().map(|zone| area(&zone.0)).sum();
                assert!(
                    (section.plane_mesh().unwrap().volume() - drawn).abs() < 0.01,
                    "{sketch:?}"
                );
                meshed += 1;
            }
            Err(reason) => assert!(!reason.contains("too small"), "{reason}: {sketch:?}"),
        }
    }
    assert!(meshed > 500);
}

fn area(outline: &[[f64; 2]]) -> f64 {
    Polygon::of(outline).signed_area().abs()
}
