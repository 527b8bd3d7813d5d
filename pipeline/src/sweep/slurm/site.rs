//! What a cluster allows, and the user's options for `sbatch`.

use std::process::Command;

/// Slurm's own `MaxArraySize`, for when `scontrol` cannot be asked.
const USUAL_ARRAY_SIZE: usize = 1001;

/// The most tasks that an array may have, on each of the clusters that these options name.
pub fn most_tasks(options: &[String]) -> usize {
    let named = clusters(options).or_else(|| std::env::var("SBATCH_CLUSTERS").ok());
    let Some(named) = named else {
        return array_limit(None);
    };
    let limits = named.split(',').map(|name| array_limit(Some(name)));
    limits.min().unwrap_or(USUAL_ARRAY_SIZE)
}

fn clusters(options: &[String]) -> Option<String> {
    let mut words = options.iter().enumerate().rev();
    words.find_map(|(index, word)| {
        let mut prefixes = ["--clusters", "--cluster", "-M"].into_iter();
        match prefixes.find_map(|option| word.strip_prefix(option))? {
            "" => options.get(index + 1).cloned(),
            value if word.starts_with("-M") => Some(value.to_owned()),
            value => value.strip_prefix('=').map(str::to_owned),
        }
    })
}

fn array_limit(cluster: Option<&str>) -> usize {
    let mut ask = Command::new("scontrol");
    ask.args(cluster.map(|name| format!("--clusters={name}")));
    let answer = ask.args(["show", "config"]).output();
    let config = answer.map(|answer| answer.stdout).unwrap_or_default();
    let config = String::from_utf8_lossy(&config);
    let value = |key| {
        let (_, after) = config.split_once(key)?;
        let after = after.trim_start_matches([' ', '\t', '=']);
        (after.split(|c: char| !c.is_ascii_digit()).next()?.parse()).ok()
    };
    let size: usize = value("MaxArraySize").unwrap_or(USUAL_ARRAY_SIZE);
    value("max_array_tasks").map_or(size, |tasks| size.min(tasks))
}

/// An option that takes no value, by its letter, its name and the shortest start that `sbatch` takes.
pub struct Flag(char, &'static str, &'static str);

pub const QUIET: Flag = Flag('Q', "--quiet", "--qu");
pub const WAIT: Flag = Flag('W', "--wait", "--wait");

impl Flag {
    /// The options without this one, which may stand among other letters, as in `-QW`.
    pub fn removed_from(&self, options: &[String]) -> Vec<String> {
        const WITHOUT_VALUES: &str = "HOQWsv";
        let Self(letter, name, shortest) = *self;
        let kept = options
            .iter()
            .filter_map(|word| match word.strip_prefix('-') {
                _ if name.starts_with(word.as_str()) && word.starts_with(shortest) => None,
                Some(letters) if letters.chars().all(|c| WITHOUT_VALUES.contains(c)) => {
                    Some(word.replace(letter, "")).filter(|rest| rest != "-")
                }
                _ => Some(word.clone()),
            });
        kept.collect()
    }
}
