//! What a family's stored work is keyed on.

use rayon::prelude::*;
use scenarios::features::{Detail, details, features};
use scenarios::study::Case;
use sha2::{Digest, Sha256};

/// Of the values of the dams as drawn.
pub(super) fn hashes(cases: &[Case]) -> Vec<u8> {
    cases.par_iter().flat_map_iter(hash_of).collect()
}

/// Between them, the features and the details hold every value that a study can give a dam.
fn hash_of(case: &Case) -> [u8; 32] {
    let mut hash = Sha256::new();
    for scenario in &case.scenarios {
        hash.update(scenario.id.to_le_bytes());
        hash.update(leading_bits(scenario.length));
    }
    for value in features(&case.dam, [0.0; 3], 0.0) {
        hash.update(leading_bits(value));
    }
    for (name, detail) in details(case) {
        hash.update(name);
        match detail {
            Detail::Number(Some(value), _) => hash.update(leading_bits(value)),
            Detail::Label(Some(label)) => hash.update(label),
            Detail::Number(None, _) | Detail::Label(None) => {}
        }
        hash.update([0]);
    }
    hash.finalize().into()
}

/// Eleven digits. Machines that share a sweep may draw a value differently in its last bit.
fn leading_bits(value: f64) -> [u8; 8] {
    const DROPPED: u32 = 16;
    (value.to_bits().wrapping_add(1 << (DROPPED - 1)) >> DROPPED).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use scenarios::study::Study;

    use super::*;

    #[test]
    fn every_value_counts_but_not_its_last_bit() {
        let study = Study::load("paper").unwrap().with_dams(1).unwrap();
        let case = study.cases().unwrap().remove(0);
        let after = |edit: fn(&mut Case)| {
            let mut case = case.clone();
            edit(&mut case);
            hashes(&[case])
        };
        let all = [
            after(|_| {}),
            after(|case| case.scenarios[3].length += 1e-6),
            after(|case| case.scenarios[0].id += 50),
            after(|case| case.dam.crest_width += 1e-6),
            after(|case| case.dam.soil.ks *= 1.0 + 1e-9),
            after(|case| case.dam.soil.curve = fem3d::Curve::Sharp),
            after(|case| case.dam.contact.factor += 1.0),
            after(|case| case.soil_name.push('x')),
        ];
        assert_eq!(HashSet::<_>::from_iter(&all).len(), all.len());
        let nudged = after(|case| case.dam.height = case.dam.height.next_down());
        assert_eq!(nudged, all[0]);
    }
}
