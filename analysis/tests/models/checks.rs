//! Heave, gap erosion and piping, beyond the cases of `verify`.

use analysis::checks::{GapErosion, Heave, Measure, Sellmeijer};
use analysis::design::Design;
use analysis::{Options, Solution};
use scenarios::dam::Dam;
use scenarios::input::{Document, InputError, Setting};
use scenarios::model::Gap;
use scenarios::{Criterion, ModelFile};

use crate::{assert_near, column, example, model};

fn file(text: &str, settings: &[&str]) -> Result<ModelFile, InputError> {
    let settings = Vec::<Setting>::from_iter(settings.iter().map(|own| own.parse().unwrap()));
    ModelFile::from_document(&Document::parse("model.toml", text)?, &settings)
}

fn solve(text: &str, settings: &[&str]) -> Solution {
    analysis::solve(
        &file(text, settings).unwrap().model,
        &Options::unstated(1.0),
    )
    .unwrap()
}

fn heave(text: &str, settings: &[&str]) -> Heave {
    solve(text, settings).safety().heave.clone().unwrap()
}

/// 2 m of sand, over 1 m of clay that holds back 4 m of head.
const BURIED_CLAY: &str = "zone = [
        { name = 'cover', outline = [[0, -2], [9, -2], [9, 0], [0, 0]], soil = { ks = 1e-3, unit_weight = 20 } },
        { name = 'clay', outline = [[0, -3], [9, -3], [9, -2], [0, -2]], soil = { ks = 1e-9, unit_weight = 17 } },
        { name = 'gravel', outline = [[0, -9], [9, -9], [9, -3], [0, -3]], soil = { ks = 1e-3 } },
    ]
    boundary = [
        { name = 'aquifer', along = [[0, -9], [9, -9]], head = 5 },
        { name = 'pond', along = [[0, 0], [9, 0]], water_level = 1 },
    ]";

#[test]
fn a_buried_blanket_is_found_under_a_quiet_surface() {
    for settings in [&[][..], &["section.length = 30"]] {
        let heave = heave(BURIED_CLAY, settings);
        assert_near(heave.depth, 3.0, 1e-6);
        assert_near(heave.gradient, 4.0 / 3.0, 1e-4);
        assert_near(
            heave.factor.unwrap(),
            (2.0 * 10.19 + 7.19) / (9.81 * 4.0),
            1e-4,
        );
    }
}

#[test]
fn a_weight_is_asked_for_only_where_it_could_govern() {
    let solution = solve(BURIED_CLAY, &["zone.clay.soil = { ks = 1e-9 }"]);
    let heave = solution.safety().heave.as_ref().unwrap();
    assert_eq!(
        (heave.factor, heave.unweighed.as_deref()),
        (None, Some("clay"))
    );
    assert_eq!(solution.measure(Criterion::Heave), Measure::Unreadable);

    let levee = example("levee.toml");
    let without_sand = self::heave(levee, &["zone.sand.soil = { ks = 5e-4 }"]);
    assert_eq!(
        without_sand.factor,
        Some(self::heave(levee, &[]).factor.unwrap())
    );
}

#[test]
fn downward_flow_and_evaporation_lift_nothing() {
    for (base, top) in [("head = 1", "head = 2"), ("head = 0.5", "flux = -1e-9")] {
        let solution = solve(
            &column("{ preset = 'loam', unit_weight = 19 }", base, top),
            &[],
        );
        assert_eq!(solution.measure(Criterion::Heave), Measure::Moot);
    }
}

#[test]
fn an_outlet_under_fill_is_not_ground() {
    let dam = file(Dam::STARTER, &[]).unwrap();
    let toe = dam.model.zones[0]
        .outline
        .iter()
        .map(|point| point[0])
        .fold(0.0, f64::max);
    let unmarked = dam.expansion().unwrap().replace("drain = true\n", "");
    let unmarked = unmarked.split("[criteria]").next().unwrap();
    for text in [Dam::STARTER, unmarked] {
        assert!(heave(text, &[]).x >= toe);
    }
}

#[test]
fn a_flood_is_judged_at_its_peak() {
    let flood = [
        "transient.times = [100, 200]",
        "zone.blanket.soil.specific_storage = 0",
        "zone.blanket.soil.theta_s = 0.4",
        "boundary.aquifer.head = [[0, 0.5], [100, 2], [200, 0.5]]",
        "criteria.heave = 1.5",
    ];
    let file = file(example("blanket.toml"), &flood).unwrap();
    let solution = analysis::solve(&file.model, &Options::default()).unwrap();
    let verdict = solution.judged(&file.load_cases[0].limits).checks[0];
    assert_eq!((verdict.met, verdict.time), (Some(false), Some(100.0)));
    assert_near(solution.worst_heave().unwrap().0.gradient, 2.0 / 3.0, 1e-4);
}

#[test]
fn the_critical_width_has_a_factor_of_one() {
    let gap = |width| {
        GapErosion::new(
            Gap {
                width,
                critical_shear: 5.0,
            },
            50.0,
            [10.0, 0.0],
        )
    };
    assert_near(gap(0.002).shear, 1.9616, 1e-4);
    assert_near(
        gap(gap(0.002).critical_width.unwrap()).factor.unwrap(),
        1.0,
        1e-12,
    );
}

#[test]
fn the_gap_sizes_a_wall() {
    // A factor of 1 takes a gap of 70 × 8.4071 / 5 = 117.7 m, and so a wall of 23.85 m.
    let file = file(example("gap.toml"), &["criteria.gap = 1"]).unwrap();
    assert_eq!(
        Design::find(&file.load_cases, &Options::refined(0.25), None)
            .unwrap()
            .length,
        24.0
    );
}

#[test]
fn sellmeijers_rule_is_smooth_where_the_sand_is_as_thick_as_long() {
    let sand = model(example("floor-on-sand.toml"))
        .checks
        .piping
        .clone()
        .unwrap();
    let head = |thickness| Sellmeijer::new(&sand, 1e-4, [60.0, thickness], 1.0).critical_head;
    assert_near(head(60.0), head(60.0 + 1e-7), 1e-8);
}

#[test]
fn a_dams_checks_survive_expansion() {
    let checks = [
        "gap = { width = '2 mm', critical_shear = 3 }",
        "piping = { zone = 'foundation', d70 = '0.3 mm' }",
        "line = [{ name = 'base', along = [[0, 0], [90, 0]], z = [0, 10] }]",
        "dam.soil.unit_weight = '120 pcf'",
    ];
    let dam = file(Dam::STARTER, &checks).unwrap();
    let expanded = model(&dam.expansion().unwrap());
    assert_eq!(
        (&expanded.checks, &expanded.zones),
        (&dam.model.checks, &dam.model.zones)
    );
    assert!(
        dam.load_cases
            .iter()
            .all(|case| case.model.checks == dam.model.checks)
    );
}

#[test]
fn a_slip_is_named_with_its_fix() {
    for (setting, message) in [
        (
            "piping.d70 = 0.25",
            "piping.d70 is 0.25 but must be from 2e-5 to 0.02 m; name the unit",
        ),
        ("piping.zone = snd", "did you mean `sand`?"),
        ("gap = { width = 2, critical_shear = 5 }", "as in \"2 mm\""),
        ("criteria.gap = 1", "add [gap]"),
        ("criteria.heave = 1.5", "add `unit_weight`"),
        ("zone.sand.soil.unit_weight = 9", "add water's 9.81"),
        (
            "line = [{ name = 'a', along = [[0, 0], [1, 0]], z = [0, 1] }]",
            "a plane section has no z",
        ),
    ] {
        let error = file(example("floor-on-sand.toml"), &[setting])
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{error}");
    }
}
