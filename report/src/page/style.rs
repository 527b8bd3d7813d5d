//! The palette and the pens.

use std::fmt::{self, Display};

/// A colour of the palette, whose strong colours stay apart for colour-blind readers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(u32);

impl Color {
    /// For text and outlines.
    pub const INK: Self = Self(0x1d252c);
    /// For what stands in the background.
    pub const GREY: Self = Self(0x7b858e);
    /// A strong colour.
    pub const BLUE: Self = Self(0x0b63a8);
    /// A strong colour.
    pub const ORANGE: Self = Self(0xd97a06);
    /// A strong colour.
    pub const GREEN: Self = Self(0x0d8a66);
    /// A strong colour.
    pub const PURPLE: Self = Self(0x9a4f9e);
    /// Kept for limits and seepage faces.
    pub const RED: Self = Self(0xc0362c);
    /// A fill for free water.
    pub const WATER: Self = Self(0xd3e8f7);
    /// A fill for concrete.
    pub const CONCRETE: Self = Self(0x9aa1a8);
    /// A fill that sets a part of a chart apart.
    pub const SHADE: Self = Self(0xebeef0);
    /// A fill for soil under suction.
    pub const DRY: Self = Self(0xf6efdf);
    const NAVY: Self = Self(0x082f5c);
    pub(super) const GRID: Self = Self(0xe4e8eb);

    /// The colour of a chart's `index`th series.
    pub fn series(index: usize) -> Self {
        let (sky, brown) = (Self(0x4fb0e5), Self(0x85552b));
        let colors = [
            Self::BLUE,
            Self::ORANGE,
            Self::GREEN,
            Self::PURPLE,
            sky,
            brown,
            Self::INK,
        ];
        colors[index % colors.len()]
    }

    /// A pale fill for a drawing's `index`th soil.
    pub fn soil(index: usize) -> Self {
        const FILLS: [u32; 12] = [
            0xf3e6c4, 0xe5dfd5, 0xe2bfa2, 0xd3dfbd, 0xddd0e4, 0xf5d3cd, 0xc9dcd8, 0xe6dc96,
            0xc8b79a, 0xb4cba4, 0xc3bcdc, 0xe5aeb4,
        ];
        Self(FILLS[index % FILLS.len()])
    }

    /// From light blue at 0 to dark blue at 1, for series that have an order, such as times.
    pub fn ramp(fraction: f64) -> Self {
        Self::between(&[0x8cc4ec, Self::NAVY.0], fraction)
    }

    /// A fill for pore pressure, from next to none at 0 to the most at 1.
    pub fn pressure(fraction: f64) -> Self {
        Self::between(&[0xe1eef8, 0x8fbfe3, 0x3f7fc0], fraction)
    }

    /// A fill for suction, from next to none at 0 to the most at 1.
    pub fn suction(fraction: f64) -> Self {
        Self::between(&[Self::DRY.0, 0xcfae7c], fraction)
    }

    /// A fill for gradients, from gentle at 0 to steep at 1.
    pub fn steepness(fraction: f64) -> Self {
        Self::between(
            &[0xfffbd9, 0xfed98a, 0xfb8f3f, 0xd5301f, 0x7a0a2a],
            fraction,
        )
    }

    fn between(stops: &[u32], fraction: f64) -> Self {
        let place = fraction.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
        let first = (place as usize).min(stops.len() - 2);
        let [from, to] = [first, first + 1].map(|stop| stops[stop].to_be_bytes().map(f64::from));
        let mix = |i: usize| (from[i] + (place - first as f64) * (to[i] - from[i])) as u8;
        Self(u32::from_be_bytes(std::array::from_fn(mix)))
    }
}

impl Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

/// How a line is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Pen {
    pub(super) color: Color,
    pub(super) width: f64,
    pub(super) dashes: Option<&'static str>,
}

impl Pen {
    /// The pen for a limit that a result must meet.
    pub const LIMIT: Self = Self::solid(Color::RED).width(1.3).dashed();

    /// The edge of a zone.
    pub const EDGE: Self = Self::thin(Color::INK).width(0.6);
    /// A line of equal head.
    pub const EQUIPOTENTIAL: Self = Self::thin(Color::BLUE);
    /// A path of the water.
    pub const FLOW_LINE: Self = Self::thin(Color::GREEN);
    /// The water table.
    pub const PHREATIC_LINE: Self = Self::solid(Color::NAVY);
    /// Where water leaves into the air.
    pub const SEEPAGE_FACE: Self = Self::solid(Color::RED).width(3.0);

    /// The pen for a chart's series.
    pub const fn solid(color: Color) -> Self {
        Self {
            color,
            width: 1.7,
            dashes: None,
        }
    }

    /// The pen for contours and outlines.
    pub const fn thin(color: Color) -> Self {
        Self::solid(color).width(0.8)
    }

    /// The same pen, dashed.
    pub const fn dashed(mut self) -> Self {
        self.dashes = Some("6 4");
        self
    }

    /// The same pen, so many pixels wide.
    pub const fn width(mut self, pixels: f64) -> Self {
        self.width = pixels;
        self
    }
}
