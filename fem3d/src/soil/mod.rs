//! Soils: how they conduct and store water.

mod conductivity;
mod curve;
mod presets;
mod rows;

pub(crate) use conductivity::Conductivity;
pub use curve::Curve;
pub use rows::{CurvePoint, Interpolation};

/// A soil, in SI units.
#[derive(Clone, Debug, PartialEq)]
pub struct Soil {
    /// Saturated conductivity along the bedding, m/s.
    pub ks: f64,
    /// Conductivity along the bedding over that across it.
    pub anisotropy: f64,
    /// How steeply the bedding rises towards +x, in degrees; towards +y where x is up.
    pub angle: f64,
    /// Residual water content.
    pub theta_r: f64,
    /// Saturated water content.
    pub theta_s: f64,
    /// Water released by a unit volume of saturated soil per metre of head, 1/m.
    pub specific_storage: f64,
    /// Saturated unit weight, kN/m³. The flow does not depend on it.
    pub unit_weight: Option<f64>,
    /// How conductivity and saturation fall with suction.
    pub curve: Curve,
}

/// A soil as it is where x is replaced by x − `lean` × elevation, which levels its bedding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Levelled {
    /// The conductivity of a level layer that no water leaves, m/s.
    pub ks: f64,
    /// That over the vertical conductivity.
    pub anisotropy: f64,
    /// How far water that falls at unit gradient moves along x, for each metre of elevation.
    pub lean: f64,
}

/// A soil property outside its physical range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{field} is {value} but must be {requirement}")]
pub struct SoilError {
    /// The property, as [`Soil`] or [`Curve`] names it.
    pub field: &'static str,
    /// Its value.
    pub value: f64,
    /// What it must be, and how to get there.
    pub requirement: &'static str,
}

fn require(
    is_met: bool,
    field: &'static str,
    value: f64,
    requirement: &'static str,
) -> Result<(), SoilError> {
    is_met.then_some(()).ok_or(SoilError {
        field,
        value,
        requirement,
    })
}

#[inline]
pub(crate) fn check_ks(ks: f64) -> Result<(), SoilError> {
    let in_si = "from 1e-20 to 1000 m/s";
    require((1e-20..=1e3).contains(&ks), "ks", ks, in_si)
}

impl Soil {
    /// An isotropic soil that stays saturated under any suction and stores nothing.
    pub const fn saturated(ks: f64) -> Self {
        Self {
            ks,
            anisotropy: 1.0,
            angle: 0.0,
            theta_r: 0.0,
            theta_s: 0.4,
            specific_storage: 0.0,
            unit_weight: None,
            curve: Curve::Saturated,
        }
    }

    /// Whether its conductivity depends on its `angle`, and that is not level.
    #[inline]
    pub fn dips(&self) -> bool {
        self.angle != 0.0 && self.angle.abs() != 180.0 && self.anisotropy != 1.0
    }

    /// Its saturated conductivity in a section, m/s: along x, upward, and between the two.
    pub fn tensor(&self) -> [f64; 3] {
        let (along, across) = (self.ks, self.ks / self.anisotropy);
        let (sin, cos) = self.angle.to_radians().sin_cos();
        let turned = (along - across) * sin;
        [along - turned * sin, across + turned * sin, turned * cos]
    }

    /// The same, as level bedding and a shear.
    pub fn levelled(&self) -> Levelled {
        let (mut ks, mut anisotropy, mut lean) = (self.ks, self.anisotropy, 0.0);
        if self.dips() {
            let [_, upward, between] = self.tensor();
            ks *= self.ks / self.anisotropy / upward;
            (anisotropy, lean) = (ks / upward, between / upward);
        }
        Levelled {
            ks,
            anisotropy,
            lean,
        }
    }

    /// Checks that every property is physically possible.
    pub fn validate(&self) -> Result<(), SoilError> {
        let Self {
            ks,
            anisotropy,
            theta_r,
            theta_s,
            specific_storage: storage,
            ..
        } = *self;
        check_ks(ks)?;
        let ratio = "from 1e-4 to 1e4 (horizontal over vertical conductivity)";
        let is_ratio = (1e-4..=1e4).contains(&anisotropy);
        require(is_ratio, "anisotropy", anisotropy, ratio)?;
        let is_angle = (-180.0..=180.0).contains(&self.angle);
        require(is_angle, "angle", self.angle, "from -180 to 180 degrees")?;
        let fraction = "above 0 and at most 1; enter a fraction, not a percentage";
        let is_fraction = theta_s > 0.0 && theta_s <= 1.0;
        require(is_fraction, "theta_s", theta_s, fraction)?;
        let is_below = (0.0..theta_s).contains(&theta_r);
        require(is_below, "theta_r", theta_r, "from 0 to below theta_s")?;
        let is_storage = (0.0..=1.0).contains(&storage);
        require(is_storage, "specific_storage", storage, "from 0 to 1 per m")?;
        if let Some(weight) = self.unit_weight {
            let saturated = "the saturated unit weight, from 9.9 to 40 kN/m³; add water's 9.81 to a submerged one, and name any other unit";
            require(
                (9.9..=40.0).contains(&weight),
                "unit_weight",
                weight,
                saturated,
            )?;
        }
        self.curve.validate()
    }

    /// Water content over its saturated value, at a pressure head in metres.
    pub fn saturation(&self, pressure_head: f64) -> f64 {
        let effective = self.curve.effective_saturation(-pressure_head);
        1.0 - (1.0 - effective) * (1.0 - self.theta_r / self.theta_s)
    }
}
