//! What each column is a record of.

use meshing::extent;
use tables::Entry;

use super::MAX_INSTRUMENTS;
use super::instrument::{Mount, Sensor};
use super::sheet::Sheet;
use crate::ModelFile;
use crate::input::{Dimension, InputError, Value, suggestion};

#[derive(Clone, Debug)]
pub(super) enum Role {
    Level { boundaries: Vec<String> },
    Instrument(Mount),
}

/// The names that a column may have, each with its role.
struct Names(Vec<(String, Role)>);

impl Names {
    fn of(file: &ModelFile) -> Self {
        let model = &file.model;
        let instrument = |name: String, sensor| {
            let mount = Mount::new(&name, sensor);
            (name, Role::Instrument(mount))
        };
        let probes = (model.probes.iter())
            .map(|own| instrument(own.name.clone(), Sensor::Piezometer { at: own.at }));
        let weirs = model.boundaries.iter().map(|own| {
            let boundaries = vec![own.name.clone()];
            instrument(format!("outflow_{}", own.name), Sensor::Weir { boundaries })
        });
        let waters = (model.boundaries.iter().filter(|own| own.level().is_some()))
            .map(|own| (own.name.clone(), vec![own.name.clone()]));
        let both = ["reservoir_level", "tailwater_level"].map(str::to_owned);
        let levels = (waters.chain(both.into_iter().zip(reservoir_and_tailwater(file))))
            .filter(|(_, boundaries)| !boundaries.is_empty())
            .map(|(name, boundaries)| (name, Role::Level { boundaries }));
        Self(probes.chain(levels).chain(weirs).collect())
    }

    /// By the name itself or, if that leaves no doubt, by its letters and digits.
    fn find(&self, name: &str) -> Option<Role> {
        let plain = |text: &str| text.to_lowercase().replace([' ', '_', '-'], "");
        let mut alike = self.0.iter().filter(|(own, _)| plain(own) == plain(name));
        let only = alike.next().filter(|_| alike.next().is_none());
        let found = self.0.iter().find(|(own, _)| own == name).or(only);
        found.map(|(_, role)| role.clone())
    }

    /// Those that none of `roles` has.
    fn free(&self, roles: &[(usize, Role)]) -> Vec<&str> {
        let is_free = |role: &Role| roles.iter().all(|(_, taken)| !taken.clashes_with(role));
        let free = self.0.iter().filter(|(_, role)| is_free(role));
        free.map(|(name, _)| name.as_str()).collect()
    }

    /// From an entry of `[readings.columns]`, for a column of this name.
    fn stated(&self, value: &Value, header: &str) -> Result<Role, InputError> {
        let named = |value: &Value, prefix: &str| {
            let name = format!("{prefix}{}", value.name()?);
            self.find(&name).ok_or_else(|| {
                let known = self.free(&[]).into_iter();
                let known: Vec<_> = known.filter_map(|own| own.strip_prefix(prefix)).collect();
                let fix = suggestion(&name[prefix.len()..], &known);
                value.error(format!("the model has nothing of that name; {fix}"))
            })
        };
        if !value.is_table() {
            return named(value, "");
        }
        let table = value.table(&["probe", "depth_below", "outflow"])?;
        let top = table.optional("depth_below", |own| own.quantity(Dimension::Length))?;
        match table.one_of(&["probe", "outflow"])? {
            ("probe", probe) => match named(&probe, "")? {
                Role::Instrument(mount) if matches!(mount.sensor, Sensor::Piezometer { .. }) => {
                    Ok(Role::Instrument(Mount { top, ..mount }))
                }
                _ => Err(probe.error("must name a probe")),
            },
            _ if top.is_some() => Err(table.error("`depth_below` is for a probe; remove it")),
            (_, list) => {
                let mut boundaries = Vec::new();
                for item in list.list()? {
                    if let Role::Instrument(mount) = named(&item, "outflow_")?
                        && let Sensor::Weir { boundaries: own } = mount.sensor
                    {
                        boundaries.extend(own);
                    }
                }
                boundaries.sort();
                boundaries.dedup();
                match boundaries.is_empty() {
                    true => Err(list.error("must name a boundary")),
                    false => Ok(Role::Instrument(Mount::new(
                        header,
                        Sensor::Weir { boundaries },
                    ))),
                }
            }
        }
    }
}

/// A dam's are known by name. In a model they are the boundaries with the highest level, and the lowest.
fn reservoir_and_tailwater(file: &ModelFile) -> [Vec<String>; 2] {
    let waters =
        (file.model.boundaries.iter()).filter_map(|own| Some((&own.name, own.level()?.range()[1])));
    let [lowest, highest] = extent(waters.clone().map(|(_, level)| level));
    let (reservoir, rest): (Vec<_>, Vec<_>) = waters.partition(|&(name, level)| match file.dam() {
        Some(_) => name == "upstream",
        None => level == highest && highest > lowest,
    });
    let is_tailwater =
        |&(_, level): &(_, f64)| file.dam().is_some() || level == lowest && lowest < highest;
    let tailwater = rest.into_iter().filter(is_tailwater).collect();
    [reservoir, tailwater]
        .map(|all: Vec<_>| all.into_iter().map(|(name, _)| name.clone()).collect())
}

impl Role {
    fn clashes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Level { boundaries: a }, Self::Level { boundaries: b }) => {
                a.iter().any(|name| b.contains(name))
            }
            (Self::Instrument(a), Self::Instrument(b)) => a.name == b.name,
            _ => false,
        }
    }
}

/// Each column that has a role. A column without one is refused if it looks like a slip.
pub(super) fn of_columns(
    sheet: &Sheet,
    notes: &mut Vec<String>,
) -> Result<Vec<(usize, Role)>, InputError> {
    let (names, headers) = (Names::of(sheet.file), sheet.record.headers());
    let keys: Vec<&str> = (headers.iter())
        .flat_map(|own| [own.written.as_str(), &own.name])
        .collect();
    let stated = sheet
        .get("columns")
        .map(|own| own.table(&keys))
        .transpose()?;
    let ignored = sheet.get("ignore").map_or(Ok(Vec::new()), |list| {
        list.list()?.iter().map(Value::name).collect()
    })?;
    let (mut roles, mut unmatched) = (Vec::<(usize, Role)>::new(), Vec::new());
    for (column, header) in headers.iter().enumerate() {
        let spellings = [&header.written, &header.name];
        let is_own = |name: &String| spellings.iter().any(|own| own.eq_ignore_ascii_case(name));
        if ignored.iter().any(is_own) {
            continue;
        }
        let role = match (spellings.iter()).find_map(|own| stated.as_ref()?.get(own)) {
            Some(value) => Some(names.stated(&value, &header.name)?),
            None => spellings.iter().find_map(|own| names.find(own)),
        };
        let Some(role) = role else {
            unmatched.push(column);
            continue;
        };
        if let Some(&(first, _)) = roles.iter().find(|(_, own)| own.clashes_with(&role)) {
            let first = &headers[first].written;
            let problem = format!("records the same as {first:?}; keep one of them");
            return Err(sheet.column_error(column, problem));
        }
        roles.push((column, role));
        if roles.len() > MAX_INSTRUMENTS {
            return Err(sheet.error(format!("the limit is {MAX_INSTRUMENTS} instruments")));
        }
    }
    for column in unmatched {
        notes.extend(pass_over(sheet, column, &names.free(&roles), &roles)?);
    }
    Ok(roles)
}

/// A note on a column without a role, unless it holds no numbers.
fn pass_over(
    sheet: &Sheet,
    column: usize,
    free: &[&str],
    roles: &[(usize, Role)],
) -> Result<Option<String>, InputError> {
    let (header, entries) = (sheet.header(column), sheet.entries(column));
    let is_number = |entry: &Entry| matches!(entry, Entry::Number(_));
    if header.written.is_empty() || entries.is_ok_and(|all| !all.iter().any(is_number)) {
        return Ok(None);
    }
    let has_level = (roles.iter()).any(|(_, role)| matches!(role, Role::Level { .. }));
    // Without a level, it may well be the reservoir's: every reading would be fitted to the wrong one.
    let may_be_level = !has_level && sheet.metres(column).is_some();
    if may_be_level || fem3d::closest_name(&header.name, free.iter().copied()).is_some() {
        let problem = format!(
            "matches no probe or boundary; {} Rename it or, in [readings], map it under `columns` or list it in `ignore`",
            match suggestion(&header.name, free) {
                question if question.ends_with('?') => question,
                list => list + ".",
            }
        );
        return Err(sheet.column_error(column, problem));
    }
    Ok(Some(format!(
        "column {:?} matches no probe or boundary, and is left out; to use it, {}",
        header.written,
        suggestion(&header.name, free)
    )))
}
