//! Which columns a model takes.

use scenarios::features::DAM_FEATURES;
use surrogate::{CUTOFF_DEPTH, DamColumns, DamValue, FEATURES, Role, TARGET};
use tables::Table;

use super::DataError;

/// A sweep's results at a probe, and those of a whole scenario.
const AT_A_PROBE: [&str; 4] = ["Rg", "head", "gradient", "baseline_gradient"];
const OF_A_SCENARIO: [&str; 5] = [
    "contact_gradient",
    "tip_gradient",
    "exit_gradient",
    "discharge",
    "baseline_discharge",
];

/// A value that varies between the dams and is no input.
#[derive(Debug, serde::Serialize)]
pub struct LeftOut {
    /// Its name.
    pub column: String,
    /// Why it is no input.
    pub reason: String,
    /// Whether the model would be the better for it.
    #[serde(skip)]
    pub is_needed: bool,
    /// Whether it is the depth that `T` stands for, which a network may take in its place.
    #[serde(skip)]
    pub(super) is_depth: bool,
}

impl LeftOut {
    pub(super) fn new(column: &str, role: Role) -> Self {
        Self {
            column: column.into(),
            reason: role.to_string(),
            is_needed: matches!(role, Role::Input | Role::Label | Role::Incomplete),
            is_depth: column == CUTOFF_DEPTH && matches!(role, Role::Flagged(_)),
        }
    }
}

/// Each zone's `ks`, and each other number of its soil that varies and that steady flow depends on.
pub fn of_zones(table: &Table) -> Vec<&str> {
    let is_input = |name: &&str| {
        let Some((_, key)) = name
            .strip_prefix("zone.")
            .and_then(|rest| rest.rsplit_once(".soil."))
        else {
            return false;
        };
        let matters = DamValue::named(&format!("dam.soil.{key}")).is_some_and(DamValue::matters);
        let varies = |cells: Vec<Option<f64>>| {
            !cells.contains(&None) && cells.iter().any(|cell| *cell != cells[0])
        };
        key == "ks" || (matters && table.numbers(name).is_ok_and(varies))
    };
    table.names().filter(is_input).collect()
}

/// The inputs that any model of `target` needs: the paper's or, for a result, what decides it.
pub fn usual(target: &str) -> Vec<&'static str> {
    let is_among = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(target));
    if is_among(&AT_A_PROBE) {
        [&FEATURES[..FEATURES.len() - 1], &[TARGET]].concat()
    } else if is_among(&OF_A_SCENARIO) {
        [&FEATURES[..DAM_FEATURES], &[TARGET]].concat()
    } else {
        FEATURES.into()
    }
}

/// The paper's inputs come first and in its order, which is how the model knows them.
pub fn in_order(names: &[String]) -> Vec<&str> {
    let mut names: Vec<&str> = names.iter().map(|name| name.trim()).collect();
    let place = |name: &&str| {
        FEATURES
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name))
    };
    names.sort_by_key(|name| place(name).unwrap_or(FEATURES.len()));
    names
}

/// Of the values that vary and are none of `columns`: those to add as inputs, if any `may_be_added`,
/// and the others.
pub fn sort_varied(
    dams: &DamColumns,
    columns: &[&str],
    may_be_added: bool,
) -> Result<(Vec<&'static str>, Vec<LeftOut>), DataError> {
    let (mut added, mut left_out) = (Vec::new(), Vec::new());
    for (value, role) in dams.varied() {
        let column = value.name;
        match role {
            _ if columns
                .iter()
                .any(|name| DamValue::named(name) == Some(value)) => {}
            Role::Input if may_be_added => added.push(column),
            Role::Label | Role::Incomplete if may_be_added => {
                return Err(DataError::UnusableValue { column, role });
            }
            _ => left_out.push(LeftOut::new(column, role)),
        }
    }
    Ok((added, left_out))
}
