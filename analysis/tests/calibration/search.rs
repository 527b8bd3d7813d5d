//! Records on which the search has trouble coming to rest.

use crate::{fit, flags};

const REAL_SECTION: &str = include_str!("../../../docs/real-section.toml");
/// From a twin of that section, in which PZ3 drifts.
const SWINGING: &str = include_str!("swinging-synthetic.csv");

/// The readings hardly see the core, and whole steps throw it from one side of the fit to the other.
#[test]
fn a_search_that_swings_is_brought_to_rest() {
    let zones = &REAL_SECTION[REAL_SECTION.find("[[zone]]").unwrap()..];
    let mut model = zones.replace(", 150]", "]") + "\n[uncertain]\n";
    for zone in "u/s fill,core,drain,silty u/s,silty d/s,gravel,weathered rock".split(',') {
        model += &format!("'zone.{zone}.soil.ks' = {{ factor = 3 }}\n");
    }
    let found = fit(&model, SWINGING, None).unwrap();
    assert!(found.converged && found.solves < 80, "{}", found.solves);
    assert!(matches!(flags(&found)[..], [("PZ3", ..)]));
}
