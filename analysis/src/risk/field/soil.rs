//! From a random field to the conductivities of a mesh's elements.
//!
//! A value at each element's centre would overstate the flow wherever the field is finer than the
//! mesh. So an element gets the field's average over it, and the waves that this removes are put
//! back as their effective conductivity: along axis i, each multiplies ks by exp(v (1/2 - gᵢ)), where v
//! is its variance and gᵢ the squared cosine between its vector and that axis (Gelhar and Axness 1983).

use std::f64::consts::SQRT_2;

use fem3d::Axis;
use scenarios::Model;
use scenarios::model::Geometry;
use scenarios::uncertain::Field;

use super::waves::{self, Cell, Wave};
use super::{Directions, RandomField, spectrum};
use crate::variants::{self, Multipliers, Places};

/// So many waves sum up what averaging removes.
const SUMMED_WAVES: usize = 128;

/// A zone whose conductivity is a field.
#[derive(Clone, Debug)]
pub(in crate::risk) struct VaryingZone {
    pub name: String,
    /// The position of its field among a sample's.
    pub field: usize,
    pub lengths: Field,
    /// The standard deviation of ln k.
    pub deviation: f64,
}

/// The fields of one sample, in one load case.
pub(in crate::risk) struct VaryingSoil<'a> {
    pub model: &'a Model,
    pub zones: &'a [VaryingZone],
    pub fields: &'a [RandomField],
    pub directions: &'a Directions,
    /// The widest gap between an extruded mesh's planes, in correlation lengths.
    pub layer: f64,
}

impl variants::Field for VaryingSoil<'_> {
    fn multipliers(&self, zone: &str, centres: &Places, sizes: &Places) -> Option<Multipliers> {
        let own = self.zones.iter().find(|own| own.name == zone)?;
        let soil = &self.model.zones.iter().find(|own| own.name == zone)?.soil;
        let cells = Cells::new(self.model, centres, sizes);
        let averages = cells.sums(&self.fields[own.field].waves(own.lengths));
        // Averaging keeps the square of a wave's amplitude, as a cell √2 times as large does.
        let wider = cells.map(|cell| Cell {
            centre: [0.0; 3],
            size: cell.size.map(|size| SQRT_2 * size),
        });
        let [level, upright] = self.effects(own, soil.anisotropy).map(|effects| {
            let whole: f64 = effects.iter().map(|wave| wave.amplitude).sum();
            Vec::from_iter(wider.sums(&effects).into_iter().map(|kept| whole - kept))
        });
        // Elements cannot each have an anisotropy, so each is made right for the way that water crosses it.
        let layering =
            (level.iter().sum::<f64>() - upright.iter().sum::<f64>()) / level.len() as f64;
        let shares = self.directions.upright_shares(centres);
        let effects = (level.iter().zip(upright).zip(shares))
            .map(|((level, upright), share)| level + share * (upright + layering - level));
        let factor = |(average, effect): (f64, f64)| f64::exp(own.deviation * average + effect);
        Some(Multipliers {
            ks: averages.into_iter().zip(effects).map(factor).collect(),
            anisotropy: (soil.anisotropy * layering.exp()).clamp(2e-4, 5e3) / soil.anisotropy,
        })
    }

    fn widest_layer(&self) -> f64 {
        let lengths = self.zones.iter().map(|zone| zone.lengths.level);
        self.layer * lengths.fold(f64::INFINITY, f64::min)
    }
}

impl VaryingSoil<'_> {
    /// Waves whose amplitudes are their effects on the logarithm of the level conductivity, and then
    /// on that of the upright one.
    fn effects(&self, zone: &VaryingZone, anisotropy: f64) -> [Vec<Wave>; 2] {
        let (is_plane, is_drawn) = (self.model.is_plane(), self.model.length().is_some());
        let effects = spectrum(zone.lengths, SUMMED_WAVES, 0).map(|(vector, variance)| {
            let [x, y, z] = vector.map(|own| own * own);
            let (y, z) = (y / anisotropy, if is_plane { 0.0 } else { z });
            // Water crosses a section, and takes any level direction in a mesh file.
            let level = if is_plane || is_drawn {
                x
            } else {
                x.midpoint(z)
            };
            [level, y].map(|own| Wave {
                vector,
                amplitude: zone.deviation.powi(2) * variance * (0.5 - own / (x + y + z)),
                phase: 0.0,
            })
        });
        let (level, upright) = effects.map(Into::into).unzip();
        [level, upright]
    }
}

/// A zone's elements, with y up.
enum Cells {
    Scattered(Vec<Cell>),
    Extruded {
        section: Vec<Cell>,
        layers: Vec<Cell>,
    },
}

impl Cells {
    fn new(model: &Model, centres: &Places, sizes: &Places) -> Self {
        fn cells<T: Copy>([centres, sizes]: [&[T]; 2], point: impl Fn(T) -> [f64; 3]) -> Vec<Cell> {
            let cell = |(&centre, &size)| Cell {
                centre: point(centre),
                size: point(size),
            };
            centres.iter().zip(sizes).map(cell).collect()
        }
        let up = match &model.geometry {
            Geometry::Mesh { mesh, .. } => mesh.up(),
            Geometry::Section { .. } => Axis::Y,
        };
        let (
            Places::Extruded { section, z },
            Places::Extruded {
                section: widths,
                z: depths,
            },
        ) = (centres, sizes)
        else {
            return Self::Scattered(cells([&centres.points(), &sizes.points()], |mut point| {
                point.swap(1, up as usize);
                point
            }));
        };
        let section = cells([section, widths], |[x, y]| [x, y, 0.0]);
        match model.is_plane() {
            true => Self::Scattered(section),
            false => Self::Extruded {
                section,
                layers: cells([z, depths], |z| [0.0, 0.0, z]),
            },
        }
    }

    fn map(&self, change: impl Fn(&Cell) -> Cell) -> Self {
        let changed = |cells: &[Cell]| cells.iter().map(&change).collect();
        match self {
            Self::Scattered(cells) => Self::Scattered(changed(cells)),
            Self::Extruded { section, layers } => Self::Extruded {
                section: changed(section),
                layers: changed(layers),
            },
        }
    }

    fn sums(&self, waves: &[Wave]) -> Vec<f64> {
        match self {
            Self::Scattered(cells) => waves::sums(waves, cells.iter().copied()),
            Self::Extruded { section, layers } => waves::extruded_sums(waves, section, layers),
        }
    }
}

#[cfg(test)]
mod tests {
    use fem3d::{Boundary, Soil};
    use scenarios::model::{NamedBoundary, Parts, Zone};

    use super::*;
    use crate::Options;
    use crate::variants::{Request, Variants};

    #[test]
    fn each_layered_field_conducts_its_own_arithmetic_and_harmonic_mean() {
        let corners = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];
        let side = |first: usize, head| {
            let along = vec![corners[first], corners[(first + 1) % 4]];
            NamedBoundary::new(first.to_string(), along, Boundary::Head(head))
        };
        let lengths = Field {
            level: 1e9,
            upright: 3.0,
        };
        let zones = [VaryingZone {
            name: "sand".to_owned(),
            field: 0,
            lengths,
            deviation: 1.0,
        }];
        let levels =
            Vec::from_iter((0..4000).map(|index| [0.0, (f64::from(index) + 0.5) / 400.0, 0.0]));
        for (first, power) in [(1, 1.0), (0, -1.0)] {
            let model = &Model::new(Parts {
                zones: vec![Zone::new("sand", corners.into(), Soil::saturated(1.0))],
                boundaries: vec![side(first, 21.0), side(first + 2, 20.0)],
                ..Parts::default()
            })
            .unwrap();
            let variants = Variants::new(model, &Options::default()).unwrap();
            let directions = &Directions::new(&variants.solve(model).unwrap().flow);
            for fields in (0..4).map(|seed| [RandomField::new(seed)]) {
                let powers = fields[0]
                    .at(lengths, &levels)
                    .into_iter()
                    .map(|own| f64::exp(power * own));
                let exact = (powers.sum::<f64>() / 4000.0).powf(power);
                let soil = VaryingSoil {
                    model,
                    zones: &zones,
                    fields: &fields,
                    directions,
                    layer: 1.0,
                };
                let request = Request {
                    field: Some(&soil),
                    ..Request::default()
                };
                let found = variants
                    .solve_with(model, request)
                    .unwrap()
                    .flow
                    .discharge();
                assert!((found / exact - 1.0).abs() < 0.02, "{found} is not {exact}");
            }
        }
    }
}
