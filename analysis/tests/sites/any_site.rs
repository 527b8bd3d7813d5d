//! Seeded dams as engineers draw them: in elevations, with berms, cores, chimneys, layered ground,
//! hanging walls and conduits.

use std::fmt::Write;
use std::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Writes a model file, in heights of the dam from its upstream toe.
struct Site {
    random: ChaCha8Rng,
    text: String,
    height: f64,
    origin: [f64; 2],
}

impl Site {
    fn any(&mut self, range: Range<f64>) -> f64 {
        self.random.random_range(range)
    }

    fn has(&mut self, chance: f64) -> bool {
        self.random.random_bool(chance)
    }

    /// To the centimetre.
    fn place(&self, axis: usize, heights: f64) -> f64 {
        (100.0 * (self.origin[axis] + heights * self.height)).round() / 100.0
    }

    fn points(&self, points: &[[f64; 2]]) -> Vec<[f64; 2]> {
        let placed = points
            .iter()
            .map(|point| [0, 1].map(|axis| self.place(axis, point[axis])));
        placed.collect()
    }

    fn soil(&mut self, presets: &[&str], decades: Range<f64>) -> String {
        let preset = presets[self.random.random_range(0..presets.len())];
        let ks = 10.0_f64.powf(self.any(decades));
        let anisotropy = [1, 1, 2, 4, 9][self.random.random_range(0..5)];
        format!("soil = {{ preset = '{preset}', ks = {ks:.1e}, anisotropy = {anisotropy} }}")
    }

    fn table(&mut self, list: &str, name: &str, points: &[[f64; 2]], rest: &str) {
        let key = if matches!(list, "zone" | "structure") {
            "outline"
        } else {
            "along"
        };
        let points = self.points(points);
        writeln!(
            self.text,
            "[[{list}]]\nname = '{name}'\n{key} = {points:?}\n{rest}"
        )
        .unwrap();
    }

    /// From the crest's edge down to the toe.
    fn slope(&mut self, edge: f64, way: f64) -> Vec<[f64; 2]> {
        let (run, berms) = (way * self.any(1.8..3.2), self.random.random_range(0..3));
        let (mut points, mut x) = (vec![[edge, 1.0]], edge);
        for berm in (0..=berms).rev() {
            let y = f64::from(berm) / f64::from(berms + 1);
            x += run / f64::from(berms + 1);
            points.push([x, y]);
            if berm > 0 {
                x += way * self.any(0.06..0.15);
                points.push([x, y]);
            }
        }
        points
    }

    /// Returns the level of bedrock.
    fn ground(&mut self, [left, right]: [f64; 2]) -> f64 {
        let mut top = [0.0; 2];
        for layer in 0..self.random.random_range(1..4) {
            let (thickness, dip) = (self.any(0.08..0.45), self.any(-0.03..0.03));
            let dip = if self.has(0.5) { dip } else { 0.0 };
            let base = [top[0] - thickness + dip, top[1] - thickness - dip];
            let soil = self.soil(&["sand", "sandy-loam", "loam", "silt"], -7.0..-3.5);
            let outline = [
                [left, top[0]],
                [right, top[1]],
                [right, base[1]],
                [left, base[0]],
            ];
            self.table("zone", &format!("layer {layer}"), &outline, &soil);
            top = base;
        }
        top[0].max(top[1])
    }

    /// A core, upright or leaning, with its trench and perhaps a chimney. Says whether it has that.
    fn core(&mut self, bedrock: f64, toe: f64) -> bool {
        let (lean, foot) = (self.any(0.0..0.25), self.any(0.12..0.3));
        let back = if self.has(0.5) { 0.08 } else { foot - lean };
        let mut outline = vec![
            [-foot - lean, 0.0],
            [-0.08, 0.98],
            [0.08, 0.98],
            [back, 0.0],
        ];
        if self.has(0.6) {
            let floor = bedrock * self.any(0.2..1.3).min(1.1);
            outline.extend([[0.06, floor], [-0.1, floor]]);
        }
        let soil = self.soil(&["silty-clay", "clay", "clay-loam"], -8.5..-7.0);
        self.table("zone", "core", &outline, &format!("{soil}\noverlay = true"));
        let (width, has_chimney) = (self.any(0.03..0.08), self.has(0.65));
        if has_chimney {
            let top = 0.08 + (back - 0.08) * 0.05;
            let outline = [
                [back, 0.0],
                [top, 0.931],
                [top + width, 0.931],
                [back + width, width],
                [toe, width],
                [toe, 0.0],
            ];
            let soil = self.soil(&["sand"], -4.3..-3.0);
            self.table(
                "zone",
                "drain",
                &outline,
                &format!("{soil}\noverlay = true\ndrain = true"),
            );
        }
        has_chimney
    }

    fn conduit(&mut self, [from, to]: [f64; 2], length: f64) {
        let (floor, size) = (
            if self.has(0.5) {
                0.0
            } else {
                self.any(-0.05..0.1)
            },
            self.any(0.05..0.12),
        );
        let (z, metres) = (
            (length * self.any(0.2..0.9)).round(),
            (size * self.height).ceil(),
        );
        let outline = [
            [from, floor],
            [to, floor],
            [to, floor + size],
            [from, floor + size],
        ];
        self.table(
            "structure",
            "conduit",
            &outline,
            &format!("z = [{z}, {}]", z + metres),
        );
        if self.has(0.4) {
            let [low, high] = [floor - 0.04, floor + size + 0.05];
            let outline = [[-0.3, low], [-0.28, low], [-0.28, high], [-0.3, high]];
            self.table(
                "structure",
                "collar",
                &outline,
                &format!("z = [{}, {}]", z - 1.0, z + metres + 1.0),
            );
        }
    }
}

/// The text of a model file.
pub fn any_site(seed: u64) -> String {
    let mut site = Site {
        random: ChaCha8Rng::seed_from_u64(seed),
        text: String::new(),
        height: 1.0,
        origin: [0.0; 2],
    };
    (site.height, site.origin) = (
        site.any(12.0..70.0),
        [site.any(-50.0..500.0), site.any(0.0..900.0)],
    );
    let length = (site.height * site.any(4.0..9.0)).round();
    let crest = site.any(0.09..0.2);
    let [upstream, downstream] = [-1.0, 1.0].map(|way| site.slope(way * crest, way));
    let toes = [&upstream, &downstream].map(|slope| slope[slope.len() - 1][0]);
    let ends = [toes[0] - site.any(1.5..12.0), toes[1] + site.any(1.5..12.0)];
    let bedrock = site.ground(ends);
    let fill: Vec<_> = upstream.iter().rev().chain(&downstream).copied().collect();
    let soil = site.soil(&["clay-loam", "loam", "sandy-loam", "clay"], -7.0..-5.0);
    site.table("zone", "fill", &fill, &soil);
    let has_chimney = site.has(0.7) && site.core(bedrock, toes[1]);

    let [pool, tail] = [site.any(0.6..0.95), site.any(-0.3..0.15).max(0.0)]
        .map(|level| format!("water_level = {}", site.place(1, level)));
    site.table(
        "boundary",
        "pool",
        &[&upstream[..], &[[ends[0], 0.0]]].concat(),
        &pool,
    );
    site.table(
        "boundary",
        "tail",
        &[&downstream[..], &[[ends[1], 0.0]]].concat(),
        &tail,
    );
    if !has_chimney && site.has(0.6) {
        let tip = toes[1] * site.any(0.4..0.8);
        site.table(
            "boundary",
            "blanket",
            &[[tip, 0.0], [toes[1], 0.0]],
            &format!("{tail}\ndrain = true"),
        );
    }
    if site.has(0.35) {
        site.conduit(toes, length);
    }
    if site.has(0.15) {
        let (depth, reach) = (
            bedrock * site.any(0.3..0.9),
            (length * site.any(0.2..0.8)).round(),
        );
        site.table(
            "cutoff",
            "piles",
            &[[-0.6, 0.0], [-0.6, depth]],
            &format!("z = [0, {reach}]"),
        );
    }
    if site.has(0.15) {
        let soil = site.soil(&["sandy-loam"], -6.0..-5.0);
        let outline = [[0.4, 0.1], [0.9, 0.1], [0.9, 0.4], [0.4, 0.4]];
        site.table("zone", "backfill", &outline, &format!("{soil}\nz = [0, 4]"));
    }
    for (index, at) in [
        [-0.5, 0.2],
        [0.03, 0.3],
        [0.6, 0.5 * bedrock],
        [1.2, 0.3 * bedrock],
    ]
    .iter()
    .enumerate()
    {
        let [x, y] = site.points(&[*at])[0];
        let z = [0.0, 0.0, 0.0, 0.5 * length][index];
        writeln!(
            site.text,
            "[[probe]]\nname = 'P{index}'\nat = [{x}, {y}, {z}]"
        )
        .unwrap();
    }
    let (x, width) = (
        site.place(0, -0.02),
        (site.height * site.any(0.02..0.06) * 10.0).round() / 10.0,
    );
    let (wall, depth) = (
        (length * site.any(0.02..0.4)).ceil(),
        bedrock * site.any(0.1..0.9),
    );
    let base = if site.has(0.5) {
        format!("base = {}", site.place(1, depth))
    } else {
        String::new()
    };
    format!(
        "[section]\nlength = {length}\n[wraparound]\nx = {x}\nwidth = {width}\nlength = {wall}\n{base}\n{}",
        site.text
    )
}
