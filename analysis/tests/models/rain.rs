//! Rain, evaporation, free drainage and pressure heads, and the volumes that cross boundaries.

use analysis::Options;
use fem3d::{Flow, Rainfall};

use crate::{assert_near, at_end, column, head, model, refusal, steady};

const GARDNER: &str = "{ ks = 1e-5, curve = 'gardner', alpha = 2 }";
const DRAINS: &str = "free_drainage = true";

fn rain(flow: &Flow) -> [Rainfall; 2] {
    flow.rainfall().next().unwrap().1
}

/// A dam of `soil` whose pool is 16 m deep, with `more` boundaries.
fn dam(soil: &str, more: &str) -> String {
    format!(
        "zone = [{{ name = 'fill', outline = [[0, 0], [50, 20], [60, 20], [100, 0]], soil = {soil} }}]
         boundary = [{{ name = 'pool', along = [[0, 0], [50, 20]], water_level = 16 }}, {more}]\n"
    )
}

#[test]
fn a_freely_drained_column_has_the_suction_at_which_it_conducts_its_inflow() {
    let flow = steady(&model(include_str!("cases/free-drainage.toml")), 1.0);
    for y in [0.0, 0.7, 1.5] {
        assert_near(head(&flow, 0.5, y) - y, -3.310, 3e-4);
    }
    assert_near(flow.outflow("base").unwrap(), 1.326e-3 / 86_400.0, 1e-6);
}

#[test]
fn rain_soaks_in_up_to_the_conductivity_and_the_rest_runs_off() {
    for (rate, soaked) in [(4e-6, 4e-6), (1e-3, 1e-5)] {
        let flow = steady(
            &model(&column(GARDNER, DRAINS, &format!("rain = {rate}"))),
            1.0,
        );
        let [now, _] = rain(&flow);
        assert_near(now.fell, rate, 1e-12);
        assert_near(now.soaked_in, soaked, 1e-6);
        assert_near(flow.discharge(), soaked, 1e-6);
        assert_eq!(flow.seepage_face("top").unwrap(), None);
        assert!((head(&flow, 0.5, 1.0) - 1.0 - f64::ln(soaked / 1e-5) / 2.0).abs() < 1e-4);
    }
}

#[test]
fn rain_falls_on_the_plan_area_and_its_runoff_is_no_seepage() {
    let slope = "along = [[50, 20], [60, 20], [100, 0]]";
    let solve = |more: String| steady(&model(&dam("'sand'", &more)), 1.0);
    let alone = solve(format!("{{ name = 'rain', {slope}, rain = 2e-6 }}"));
    assert_near(rain(&alone)[0].fell, 50.0 * 2e-6, 1e-12);
    assert_near(alone.problem().catchment("rain").unwrap(), 50.0, 1e-12);
    let top = alone.seepage_face("rain").unwrap().unwrap().top[1];
    assert!(rain(&alone)[0].ran_off > 0.0 && top < 8.0, "{top}");

    // On another boundary, it leaves the seepage to that one.
    let both = solve(format!(
        "{{ name = 'rain', {slope}, rain = 2e-6 }}, {{ name = 'face', {slope}, seepage_face = true }}"
    ));
    assert_near(
        both.inflow("rain").unwrap(),
        rain(&alone)[0].soaked_in,
        2e-3,
    );
    assert_near(both.outflow("face").unwrap(), alone.discharge(), 2e-3);
    assert_eq!(both.seepage_face("rain").unwrap(), None);
}

#[test]
fn a_flux_that_a_seepage_face_turns_away_is_no_seepage() {
    let text = column(
        GARDNER,
        DRAINS,
        "flux = 1e-4 }, { name = 'face', along = [[0, 1], [1, 1]], seepage_face = true",
    );
    let flow = steady(&model(&text), 1.0);
    assert_near(flow.outflow("face").unwrap(), 9e-5, 1e-6);
    assert_eq!(flow.seepage_face("face").unwrap(), None);
}

/// Benchmark M2.2 of Schnepf et al. (2020), as DuMux solves it.
#[test]
fn evaporation_slows_once_the_surface_is_as_dry_as_it_can_be() {
    let flow = at_end(&model(include_str!("cases/evaporation.toml")), 1.0);
    assert_near(rain(&flow)[1].evaporated, 4.35e-3, 0.03);
    assert_near(flow.stored(), -rain(&flow)[1].evaporated, 1e-6);
    assert_near(head(&flow, 0.5, 1.0) - 1.0, -100.0, 1e-4);
}

#[test]
fn a_water_table_feeds_as_much_evaporation_as_gardners_soil_can_lift() {
    for driest in [-100.0, -1.5, -0.5] {
        let top = format!("rain = -1e-4, driest = {driest}");
        let flow = steady(&model(&column(GARDNER, "head = 0", &top)), 1.0);
        let still = f64::exp(-2.0);
        // A surface that is drier than its limit in still water gives none, and takes none.
        let exact = 1e-5 * (still - f64::exp(2.0 * driest)).max(0.0) / (1.0 - still);
        assert!(
            (flow.outflow("top").unwrap() - exact).abs() < 2e-9,
            "{driest}"
        );
    }
}

#[test]
fn a_pressure_head_follows_its_boundary_up_a_slope() {
    let text = "zone = [{ name = 's', outline = [[0, 0], [4, 0], [4, 3], [0, 1]], soil = SOIL }]
        boundary = [
            { name = 'top', along = [[0, 1], [4, 3]], pressure_head = '-4.905 kPa' },
            { name = 'base', along = [[0, 0], [4, 0]], free_drainage = true },
        ]";
    let flow = steady(&model(&text.replace("SOIL", GARDNER)), 1.0);
    assert_near(flow.discharge(), 4.0 * 1e-5 * f64::exp(-1.0), 1e-3);
    assert_near(head(&flow, 3.0, 1.0), 0.5, 1e-3);
}

#[test]
fn the_volumes_hold_all_the_rain_between_outputs_and_add_up_to_what_is_stored() {
    let storms = "rain = [[0, 0], ['1 h', 0], ['1 h', '30 mm/h'], ['3 h', '30 mm/h'], ['3 h', 0], ['4 h', 0], ['5 h', 0], ['6 h', '10 mm/h'], ['7 h', 0]]";
    for soil in ["'loam'", "{ preset = 'clay', ks = 1e-10 }"] {
        let text = column(soil, DRAINS, storms)
            + "transient = { start = { pressure_head = -3 }, end = '1 day', outputs = 1 }";
        let solution = analysis::solve(&model(&text), &Options::default()).unwrap();
        let state = solution.state();
        let volumes = state.rain_volumes[0].1;
        assert_near(volumes.fell, 0.07, 1e-5);
        assert!(volumes.ran_off > 0.01);
        assert_near(state.volumes[1].1, volumes.soaked_in, 1e-4);
        let sum: f64 = state.volumes.iter().map(|own| own.1).sum();
        assert_near(sum, solution.flow.stored(), 1e-5);
    }
}

#[test]
fn saturated_soil_that_stores_nothing_drains_in_few_steps() {
    let text = column(
        "{ preset = 'clay', specific_storage = 0 }",
        DRAINS,
        "flux = 0",
    ) + "transient = { start = { pressure_head = 0 }, end = '10 days' }";
    let flow = at_end(&model(&text), 1.0);
    assert!(
        flow.stored() < -0.01 && flow.work().newton_steps < 500,
        "{:?}",
        flow.work()
    );
}

#[test]
fn conditions_that_cannot_hold_say_why() {
    let side = |condition| {
        column(GARDNER, "head = 0", condition).replace("[[0, 1], [1, 1]], ", "[[0, 0], [0, 1]], ")
    };
    for (text, message) in [
        (
            column(GARDNER, DRAINS, "flux = 1e-4"),
            "drains only 1.000e-5",
        ),
        (column(GARDNER, DRAINS, "rain = 20"), "name its unit"),
        (
            column(GARDNER, DRAINS, "rain = -1e-8, driest = 100"),
            "driest is 100 but must be a pressure head",
        ),
        (
            column(GARDNER, DRAINS, "flux = -1e-8, driest = -5"),
            "a negative `rain`",
        ),
        (
            column(GARDNER, "free_drainage = false", "head = 1"),
            "must be true",
        ),
        (side(DRAINS), "no part that faces down"),
        (side("rain = 1e-7"), "no part that faces up"),
    ] {
        assert!(refusal(&text).contains(message), "{}", refusal(&text));
    }
}
