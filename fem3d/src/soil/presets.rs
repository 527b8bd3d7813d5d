//! The twelve texture classes of Carsel & Parrish (1988), and van Genuchten's (1980) Beit Netofa clay.

use super::{Curve, Soil};

const CM_PER_DAY: f64 = 0.01 / 86_400.0;

/// Typical specific storages, 1/m, from the ranges in Anderson & Woessner (1992).
const DENSE_SAND: f64 = 2e-4;
const MEDIUM_HARD_CLAY: f64 = 1e-3;

const fn texture(ks: f64, alpha: f64, n: f64, theta_r: f64, theta_s: f64) -> Soil {
    // With n below 2, the plain curve loses most of its conductivity in the first centimetre.
    let air_entry = if n < 2.0 { 0.02 } else { 0.0 };
    Soil {
        ks,
        anisotropy: 1.0,
        angle: 0.0,
        theta_r,
        theta_s,
        specific_storage: MEDIUM_HARD_CLAY,
        unit_weight: None,
        curve: Curve::VanGenuchten {
            alpha,
            n,
            air_entry,
            l: Curve::MUALEM_L,
        },
    }
}

const fn sandy(mut soil: Soil) -> Soil {
    soil.specific_storage = DENSE_SAND;
    soil
}

impl Soil {
    /// Sand.
    pub const SAND: Self = sandy(texture(8.25e-5, 14.5, 2.68, 0.045, 0.43));
    /// Loamy sand.
    pub const LOAMY_SAND: Self = sandy(texture(350.2 * CM_PER_DAY, 12.4, 2.28, 0.057, 0.41));
    /// Sandy loam.
    pub const SANDY_LOAM: Self = sandy(texture(106.1 * CM_PER_DAY, 7.5, 1.89, 0.065, 0.41));
    /// Loam.
    pub const LOAM: Self = texture(24.96 * CM_PER_DAY, 3.6, 1.56, 0.078, 0.43);
    /// Silt.
    pub const SILT: Self = texture(6.0 * CM_PER_DAY, 1.6, 1.37, 0.034, 0.46);
    /// Silt loam.
    pub const SILT_LOAM: Self = texture(10.8 * CM_PER_DAY, 2.0, 1.41, 0.067, 0.45);
    /// Sandy clay loam.
    pub const SANDY_CLAY_LOAM: Self = texture(31.44 * CM_PER_DAY, 5.9, 1.48, 0.1, 0.39);
    /// Clay loam.
    pub const CLAY_LOAM: Self = texture(6.24 * CM_PER_DAY, 1.9, 1.31, 0.095, 0.41);
    /// Silty clay loam.
    pub const SILTY_CLAY_LOAM: Self = texture(1.68 * CM_PER_DAY, 1.0, 1.23, 0.089, 0.43);
    /// Sandy clay.
    pub const SANDY_CLAY: Self = texture(2.88 * CM_PER_DAY, 2.7, 1.23, 0.1, 0.38);
    /// Silty clay.
    pub const SILTY_CLAY: Self = texture(0.48 * CM_PER_DAY, 0.5, 1.09, 0.07, 0.36);
    /// Clay.
    pub const CLAY: Self = texture(5.56e-7, 0.8, 1.09, 0.068, 0.38);
    /// Beit Netofa clay.
    pub const BEIT_NETOFA_CLAY: Self = texture(9.5e-9, 0.152, 1.17, 0.0, 0.446);

    /// Every preset, with its name.
    pub const PRESETS: [(&'static str, Self); 13] = [
        ("sand", Self::SAND),
        ("loamy-sand", Self::LOAMY_SAND),
        ("sandy-loam", Self::SANDY_LOAM),
        ("loam", Self::LOAM),
        ("silt", Self::SILT),
        ("silt-loam", Self::SILT_LOAM),
        ("sandy-clay-loam", Self::SANDY_CLAY_LOAM),
        ("clay-loam", Self::CLAY_LOAM),
        ("silty-clay-loam", Self::SILTY_CLAY_LOAM),
        ("sandy-clay", Self::SANDY_CLAY),
        ("silty-clay", Self::SILTY_CLAY),
        ("clay", Self::CLAY),
        ("beit-netofa-clay", Self::BEIT_NETOFA_CLAY),
    ];

    /// The preset called `name`, in any letter case, with hyphens, underscores or spaces.
    pub fn preset(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase().replace([' ', '_'], "-");
        let mut presets = Self::PRESETS.into_iter();
        presets.find_map(|(known, soil)| (known == name).then_some(soil))
    }
}
