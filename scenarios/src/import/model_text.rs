//! The model file of an imported section.

use std::collections::BTreeSet;

use super::DrawingUnit;
use super::stroke::{Point, Stroke, spot};
use super::zones::Zone;
use crate::input::rounded;

const MOST_OPEN_LINES: usize = 20;
const POINTS_IN_A_ROW: usize = 8;

pub(super) struct Section<'a> {
    /// The drawing's name.
    pub source: String,
    pub unit: DrawingUnit,
    pub zones: Vec<Zone>,
    /// Clockwise round all of them, with the first point again at the end.
    pub ground: Vec<Point>,
    /// Longest first.
    pub open: Vec<&'a Stroke<'a>>,
}

impl Section<'_> {
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(Stroke { points, .. }) = self.open.first() {
            let layers =
                BTreeSet::from_iter(self.open.iter().map(|own| format!("{:?}", own.layer)));
            warnings.push(format!(
                "lines that close no outline are left out, on layer {}; the longest goes from {} to {}",
                Vec::from_iter(layers).join(", "),
                spot(points[0]),
                spot(points[points.len() - 1]),
            ));
        }
        let whole = self.zones.iter().filter(|zone| !zone.is_overlay);
        let outlines: Vec<_> = whole
            .map(|zone| (&zone.name[..], self.metres(&zone.outline)))
            .collect();
        let outlines: Vec<_> = outlines
            .iter()
            .map(|(name, own)| (*name, &own[..]))
            .collect();
        warnings.extend(
            meshing::check_outlines(&outlines)
                .err()
                .map(|error| error.to_string()),
        );
        warnings
    }

    pub fn text(&self, warnings: &[String]) -> String {
        let mut text = format!(
            "# The section of {:?}, in metres. One unit of the drawing is {} m.\n\
             # To solve it, give each zone a soil, and add the boundaries.\n",
            self.source,
            rounded(self.unit.metres),
        );
        for warning in warnings {
            text += &format!("# Check: {}.\n", warning.replace(char::is_control, " "));
        }
        text += "\n[section]\n";
        for zone in &self.zones {
            let name = toml::Value::from(&zone.name[..]);
            text += &format!(
                "\n[[zone]]\nname = {name}\noutline = {}\n",
                self.list(&zone.outline, "\n")
            );
            if zone.is_overlay {
                text += "overlay = true\n";
            }
            text += "# soil = { preset = \"…\", ks = … }\n";
        }
        text += "\n# The ground on either side of its highest point. What no boundary covers is closed.\n";
        for (name, along) in std::iter::zip(["left", "right"], self.slopes()) {
            let along = self.list(&along, "\n# ");
            text += &format!(
                "\n# [[boundary]]\n# name = \"{name}\"\n# along = {along}\n# water_level = …\n"
            );
        }
        if !self.open.is_empty() {
            text += "\n# Open lines, for a [[cutoff]] or a [[boundary]] if any is one.\n";
        }
        for line in self.open.iter().take(MOST_OPEN_LINES) {
            text += &format!(
                "# On layer {:?}: along = {}\n",
                line.layer,
                self.list(&line.points, "\n# ")
            );
        }
        text
    }

    /// From the top of the left end to the crest, and from there to the top of the right end. Level
    /// ground is all one.
    fn slopes(&self) -> Vec<Vec<Point>> {
        let mut ring = self.ground[1..].to_vec();
        let best = |ring: &[Point], rank: fn(&Point) -> [f64; 2]| {
            let order = |&a: &usize, &b: &usize| rank(&ring[a]).partial_cmp(&rank(&ring[b]));
            let best =
                (0..ring.len()).max_by(|a, b| order(a, b).unwrap_or(std::cmp::Ordering::Equal));
            best.unwrap_or_default()
        };
        let left = best(&ring, |own| [-own.x, own.y]);
        ring.rotate_left(left);
        ring.truncate(best(&ring, |own| [own.x, own.y]) + 1);
        let crest = best(&ring, |own| [own.y, -own.x]);
        let sides = [&ring[..=crest], &ring[crest..]];
        sides
            .into_iter()
            .filter(|side| side.len() > 1)
            .map(Vec::from)
            .collect()
    }

    /// To a micrometre, which drops the noise of a change of units.
    fn metres(&self, points: &[Point]) -> Vec<[f64; 2]> {
        let metres = |own: f64| (own * self.unit.metres * 1e6).round() / 1e6 + 0.0;
        points
            .iter()
            .map(|own| [own.x, own.y].map(metres))
            .collect()
    }

    fn list(&self, points: &[Point], line_end: &str) -> String {
        let points: Vec<_> = self
            .metres(points)
            .iter()
            .map(|[x, y]| format!("[{x}, {y}]"))
            .collect();
        let rows: Vec<_> = points
            .chunks(POINTS_IN_A_ROW)
            .map(|row| row.join(", "))
            .collect();
        match &rows[..] {
            [only] => format!("[{only}]"),
            _ => format!(
                "[{line_end}  {},{line_end}]",
                rows.join(&format!(",{line_end}  "))
            ),
        }
    }
}
