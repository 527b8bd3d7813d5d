//! `[criteria]` and `[[load_case]]`.

use fem3d::Boundary;

use crate::criteria::{Criterion, Limit};
use crate::dam::Dam;
use crate::file::Described;
use crate::input::{Document, Fields, InputError, Setting, Value, unique_names};
use crate::model::Model;

const MAX_LOAD_CASES: usize = 50;

/// The keys that are short for a path.
const SHORT_KEYS: [&str; 4] = [
    "reservoir_level",
    "tailwater_level",
    "contact_factor",
    "contact_thickness",
];

/// One condition of the dam, and the limits that apply in it.
#[derive(Clone, Debug)]
pub struct LoadCase {
    /// Its name in results.
    pub name: String,
    /// The steady model with this case's values, and with its drains clogged if they are.
    pub model: Model,
    /// The limits to meet.
    pub limits: Vec<Limit>,
    /// Each value that it changes, as the file has it.
    pub changes: Vec<String>,
    /// The model as it was before its drains clogged, if they did.
    pub unclogged: Option<Model>,
    /// The zones that may or may not clog with the drains, since the file does not say.
    pub doubtful_drains: Vec<String>,
    /// The dam that describes the model, if one does.
    pub dam: Option<Dam>,
}

impl LoadCase {
    /// The name of the case that a file describes outside its `[[load_case]]` tables.
    pub const BASE: &str = "base";

    /// A case with the flow of `model` at time zero, held until it is steady.
    pub fn new(name: impl Into<String>, model: &Model, limits: Vec<Limit>) -> Self {
        Self {
            name: name.into(),
            model: model.steady(),
            limits,
            changes: Vec::new(),
            unclogged: None,
            doubtful_drains: Vec::new(),
            dam: None,
        }
    }

    /// This case's limit on `criterion`, if it has one.
    pub fn limit(&self, criterion: Criterion) -> Option<Limit> {
        let mut limits = self.limits.iter().copied();
        limits.find(|limit| limit.criterion == criterion)
    }

    fn read(name: &str, document: &Document, described: &Described) -> Result<Self, InputError> {
        let model = match &described.dam {
            Some(dam) => &(dam.model_at(document.place())?).with_checks(&described.model.checks)?,
            None => &described.model,
        };
        Ok(Self {
            dam: described.dam.clone(),
            ..Self::new(name, model, limits(&document.top(), &[], model)?)
        })
    }

    fn block_drains(&mut self, asked: &Value) -> Result<(), InputError> {
        if !self.model.has_drain() {
            return Err(asked.error(match self.dam {
                Some(_) => "the dam has no drain; add [drain], or drain = true to the zone that is one, or remove this",
                None => "the model has no drain; add drain = true to the zone or boundary that is one, or remove this",
            }));
        }
        if let Some(dam) = self.dam.take() {
            let doubtful = dam.doubtful_drains().into_iter();
            self.doubtful_drains = doubtful.map(|zone| zone.name.clone()).collect();
            let filled = dam.with_rockfill_filled().model_at(asked.place())?;
            self.model = filled.with_checks(&self.model.checks)?;
        }
        let clogged = self.model.with_drains_blocked()?;
        self.unclogged = Some(std::mem::replace(&mut self.model, clogged));
        Ok(())
    }
}

/// The base case, and then the file's own. Given one of those by its position and its document,
/// `last_word` may change it further.
pub(crate) fn load_cases(
    document: &Document,
    base: &Described,
    mut last_word: impl FnMut(usize, &Document) -> Vec<Setting>,
) -> Result<Vec<LoadCase>, InputError> {
    let keys = [
        &["name", "set", "drain_blocked", "criteria"][..],
        &SHORT_KEYS,
    ]
    .concat();
    let tables = document.top().tables("load_case", &keys)?;
    if let Some(extra) = tables.get(MAX_LOAD_CASES) {
        return Err(extra.error(format!("the limit is {MAX_LOAD_CASES} load cases")));
    }
    let mut cases = vec![LoadCase::read(LoadCase::BASE, document, base)?];
    for (table, name) in tables.iter().zip(unique_names(&tables)?) {
        if name == LoadCase::BASE {
            let reason =
                "that name is taken by the dam as the rest of the file gives it; choose another";
            return Err(table.required("name")?.error(reason));
        }
        let (mut changed, mut changes) = (document.clone(), Vec::new());
        for (setting, value) in settings(table, base)? {
            changed = changed.with(&setting)?;
            changes.push(format!("{} = {}", setting.path(), value.written()));
        }
        for setting in last_word(cases.len(), &changed) {
            changed = changed.with(&setting)?;
        }
        let case = Described::read(&changed, base.dam.is_some(), Some(&base.model))
            .and_then(|described| LoadCase::read(&name, &changed, &described));
        let mut case = case.map_err(|error| error.during(&format!("in load case \"{name}\"")))?;
        (case.limits, case.changes) = (limits(table, &case.limits, &case.model)?, changes);
        if let Some(value) = table.get("drain_blocked")
            && value.flag()?
        {
            case.block_drains(&value)?;
        }
        // A longer gauge would read a flood's gradients no higher than the base case's.
        case.model.read_like(&cases[0].model);
        cases.push(case);
    }
    Ok(cases)
}

/// What a load case changes, by a short key or by a path.
fn settings<'a>(
    table: &Fields<'a>,
    base: &Described,
) -> Result<Vec<(Setting, Value<'a>)>, InputError> {
    let mut settings = Vec::new();
    for (key, value) in SHORT_KEYS
        .iter()
        .filter_map(|&key| Some((key, table.get(key)?)))
    {
        let paths = match key.strip_prefix("contact_") {
            Some(key) => vec![format!("contact.{key}")],
            None if base.dam.is_some() => vec![format!("dam.{key}")],
            None => level_paths(&base.model, key == "reservoir_level"),
        };
        if paths.is_empty() {
            return Err(value.problem(
                "no boundary is that water; name one, as in set = { \"boundary.NAME.water_level\" = 5 }",
            ));
        }
        settings.extend(
            paths
                .into_iter()
                .map(|path| (value.setting(path), value.clone())),
        );
    }
    for (setting, value) in table
        .optional("set", |set| set.settings())?
        .unwrap_or_default()
    {
        let path = setting.path().to_ascii_lowercase();
        if path.starts_with("load_case")
            || path.starts_with("transient")
            || path == "wraparound.length"
        {
            return Err(value.problem(
                "a load case is steady, and has the wraparound that the design finds; remove this",
            ));
        }
        if settings
            .iter()
            .any(|(other, _)| other.path().eq_ignore_ascii_case(&path))
        {
            return Err(value.problem("the load case gives this twice; keep one"));
        }
        settings.push((setting, value));
    }
    Ok(settings)
}

/// The paths of the highest levels at time zero, which are the reservoir's, or else of the lowest.
fn level_paths(model: &Model, is_highest: bool) -> Vec<String> {
    let levels = (model.boundaries.iter()).filter_map(|own| Some((own, own.level()?.at(0.0))));
    let [lowest, highest] =
        [f64::min, f64::max].map(|pick| levels.clone().map(|(_, level)| level).reduce(pick));
    let wanted = if is_highest {
        highest
    } else {
        lowest.filter(|_| lowest != highest)
    };
    let picked = levels.filter(|&(_, level)| Some(level) == wanted);
    let paths = picked.map(|(boundary, _)| match boundary.condition {
        Boundary::Head(_) => format!("boundary.{}.head", boundary.name),
        _ => format!("boundary.{}.water_level", boundary.name),
    });
    paths.collect()
}

/// The limits in the `criteria` of `parent`, and those of `inherited` that it does not replace.
fn limits(parent: &Fields, inherited: &[Limit], model: &Model) -> Result<Vec<Limit>, InputError> {
    let table = parent.optional("criteria", |value| {
        value.table(&Criterion::ALL.map(Criterion::key))
    })?;
    let mut limits = Vec::new();
    for criterion in Criterion::ALL {
        let Some(given) = table.as_ref().and_then(|table| table.get(criterion.key())) else {
            limits.extend(inherited.iter().find(|limit| limit.criterion == criterion));
            continue;
        };
        let value = given.positive(criterion.dimension())?;
        if let Some(fix) = model
            .lacks_for(criterion)
            .filter(|_| !criterion.is_of_contact())
        {
            return Err(given.problem(fix));
        }
        if criterion == Criterion::GradientReduction && value >= 1.0 {
            return Err(given.error("must be below 1; write 0.6 or \"60%\" for sixty per cent"));
        }
        limits.push(Limit { criterion, value });
    }
    Ok(limits)
}
