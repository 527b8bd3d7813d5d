use super::*;
use crate::dam::tests::stored_file;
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

/// The file's first limit, with a wraparound of `length`.
fn check(file: &DamFile, length: f64, refine: f64) -> Check {
    let case = &file.load_cases[0];
    let [coarse, fine] = [refine, FINER * refine].map(|refine| summary(case, length, refine));
    Check::new(0, case.limits[0], [&coarse, &fine], refine)
}

fn summary(case: &LoadCase, length: f64, refine: f64) -> Summary {
    let mut solver = DamSolver::new(&case.dam, refine).unwrap();
    Solved::new(case, solver.solve(length).unwrap()).summary
}

#[test]
fn the_answer_passes_with_its_error_and_a_step_less_does_not() {
    let file = file("gradient_reduction = 0.6");
    let design = Design::find(&file, REFINE, None).unwrap();
    let [at_answer, shorter] = [0.0, STEP].map(|less| {
        let check = check(&file, design.length - less, REFINE);
        check.value.unwrap() - check.error
    });
    assert!(design.is_enough && at_answer >= 0.6 && shorter < 0.6);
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

#[test]
fn meshes_that_pass_but_disagree_prove_nothing() {
    let file = file("exit_gradient = 0.73");
    let (case, limit) = (&file.load_cases[0], file.load_cases[0].limits[0]);
    let solved = summary(case, 0.0, REFINE);
    let margin = |values: [f64; 2]| {
        let mut meshes = [solved; 2];
        for (mesh, value) in meshes.iter_mut().zip(values) {
            mesh.contact.exit_gradient = Some(value);
        }
        Check::new(0, limit, meshes.each_ref(), 1.0)
            .margin()
            .unwrap()
    };
    assert!(margin([0.526, 0.728]) < -0.25);
    // Nor do two that agree, at the very limit.
    assert!(margin([0.729, 0.729]) < 0.0 && margin([0.71, 0.71]) > 0.0);
}

/// Asserts that the default design meets its first limit on the mesh of `refine`, by less than 4%.
fn assert_holds(file: &DamFile, refine: f64) {
    let (case, design) = (&file.load_cases[0], Design::find(file, 1.0, None).unwrap());
    let limit = case.limits[0];
    let value = summary(case, design.length, refine).value(limit.criterion);
    let margin = limit.margin(value.unwrap());
    assert!(
        design.is_enough && (0.0..0.04).contains(&margin),
        "{margin} at {} m",
        design.length
    );
}

#[test]
fn a_wall_for_a_gradient_at_either_toe_holds_on_a_mesh_four_times_as_fine() {
    for name in ["short-gauge", "default-gauge"] {
        assert_holds(&stored_file(name), 4.0);
    }
}

#[test]
fn a_finer_mesh_past_the_limit_is_refused_with_a_refinement_that_fits() {
    let refusal = Design::find(&file("creep_ratio = 2"), 3.0, None).unwrap_err();
    let DesignError::TooLarge { fitting, .. } = refusal else {
        panic!("{refusal}")
    };
    assert_eq!(fitting, Some(2.25));
}
