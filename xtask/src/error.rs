//! Why a command stopped, and the exit status that says so.

/// What a command returns.
pub type Result<T = ()> = std::result::Result<T, Error>;

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// A typed error from a library or a command, sorted by who can mend it.
///
/// The cause's own message is all that the user sees.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The whole result was given, but it misses what was asked: a criterion, say.
    #[error(transparent)]
    Unmet(Cause),
    /// The work failed.
    #[error(transparent)]
    Failed(Cause),
    /// A file or an option is wrong.
    #[error(transparent)]
    BadInput(Cause),
}

impl Error {
    /// For a library's error, which says whether the input is at fault.
    pub fn new(is_bad_input: bool, cause: impl Into<Cause>) -> Self {
        match is_bad_input {
            true => Self::BadInput(cause.into()),
            false => Self::Failed(cause.into()),
        }
    }

    pub(crate) fn unmet(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Unmet(Box::new(cause))
    }

    /// The work failed.
    pub fn failed(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Failed(Box::new(cause))
    }

    /// The input is wrong.
    pub fn bad_input(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::BadInput(Box::new(cause))
    }

    /// Adds the fix in terms of the command's options, which a library cannot name.
    pub(crate) fn advise(self, advice: &str) -> Self {
        let advised = |cause| format!("{cause}; {advice}").into();
        match self {
            Self::Unmet(cause) => Self::Unmet(advised(cause)),
            Self::Failed(cause) => Self::Failed(advised(cause)),
            Self::BadInput(cause) => Self::BadInput(advised(cause)),
        }
    }

    pub(crate) fn exit_status(&self) -> u8 {
        match self {
            Self::Unmet(_) | Self::Failed(_) => 1,
            Self::BadInput(_) => 2,
        }
    }
}

impl From<tables::WriteError> for Error {
    fn from(error: tables::WriteError) -> Self {
        Self::failed(error)
    }
}
