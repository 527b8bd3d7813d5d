use super::*;
use crate::dam::DamSolver;
use crate::input::Document;

/// Coarse meshes keep these tests quick.
const REFINE: f64 = 0.5;

/// The starter dam with other criteria.
fn file(criteria: &str) -> DamFile {
    let text = DamFile::STARTER.replace("gradient_reduction = 0.6", criteria);
    DamFile::from_document(&Document::parse("dam.toml", &text).unwrap()).unwrap()
}

fn design(criteria: &str) -> Design {
    Design::find(&file(criteria), REFINE, None).unwrap()
}

#[test]
fn the_answer_passes_on_both_meshes_and_a_step_less_does_not() {
    let file = file("gradient_reduction = 0.6");
    let design = Design::find(&file, REFINE, None).unwrap();
    let least_reduction = |length: f64| {
        let flows = [REFINE, FINER * REFINE].map(|refine| {
            DamSolver::new(&file.dam, refine)
                .unwrap()
                .solve(length)
                .unwrap()
        });
        let probes = flows
            .iter()
            .flat_map(|flow| &flow.probes)
            .filter(|probe| probe.name.starts_with("s1"));
        probes
            .filter_map(|probe| probe.reduction.ok())
            .fold(1.0, f64::min)
    };
    assert!(design.is_enough);
    assert!(least_reduction(design.length) >= 0.6 && least_reduction(design.length - STEP) < 0.6);
    for proposed in [3.0, 1e9] {
        assert_eq!(
            Design::find(&file, REFINE, Some(proposed)).unwrap().length,
            design.length
        );
    }
}

#[test]
fn the_worst_load_case_governs() {
    let design = design("creep_ratio = 5\n[[load_case]]\nname = \"flood\"\nreservoir_level = 29");
    // (120 - 2.5 × 29 + 2 La) / 29 is 5 at La = 48.75; the base case needs only 37.5.
    assert_eq!(
        (design.length, design.unconfirmed_length()),
        (49.0, Some(49.0))
    );
    let governing = design.governing();
    assert_eq!(design.cases[governing.case].case.name, "flood");
    assert_eq!(governing.limit.criterion, Criterion::CreepRatio);
}

#[test]
fn a_dam_that_passes_as_it_is_needs_no_wall() {
    let design = design("creep_ratio = 2\ntip_gradient = 1e-6");
    assert!(design.is_enough && design.length == 0.0);
}

#[test]
fn a_limit_out_of_reach_gives_the_best_margin() {
    let design = design("creep_ratio = 20");
    assert!(!design.is_enough && design.length == 180.0);
    let expected = (55.0 + 360.0) / 26.0 / 20.0 - 1.0;
    assert!((design.governing().margin().unwrap() - expected).abs() < 1e-12);
}

#[test]
fn no_limit_is_assumed() {
    assert!(matches!(
        Design::find(&file(""), REFINE, None),
        Err(DesignError::NoCriteria)
    ));
}
