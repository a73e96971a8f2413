//! Why a pass stops short.

use std::time::Duration;

use jetbridge_model::FieldError;
use jetbridge_value::{Diagnostic, Path, ValueError};

use crate::{record::Location, redact::Sentence, world::Fault};

#[derive(Clone)]
pub enum Halt {
    /// Someone else wrote first. Another pass starts from what is true now.
    Conflict,
    /// There is no room for the pass, or this replica may not serve it.
    Deferred,
    Failed(Failure),
}

#[derive(Clone)]
pub struct Failure {
    /// `None` only until the innermost step has named itself.
    pub step: Option<Step>,
    pub problem: Problem,
}

/// The steps of Crossplane's reconciler, by which a failure is reported.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Step {
    Policy,
    Initialize,
    References,
    Connect,
    Observe,
    Create,
    Update,
    Delete,
    Publish,
}

#[derive(Clone)]
pub enum Problem {
    /// These are our own words, which hold no secret.
    Stated(String),
    /// These are the words of a plugin or a server, which may quote secrets.
    Quoted(Vec<Diagnostic>),
    /// These are the world's words, which mark what they quote.
    Relayed(Sentence),
    /// The cloud could not be asked for this ID.
    Lookup { id: String, cause: Box<Problem> },
    /// A create began, and neither its result nor its object can be found.
    Unfinished {
        token: Option<String>,
        /// What it failed with, masked already.
        error: Option<String>,
        listing: Option<Box<Problem>>,
        /// Something that bears the token, and cannot be read as an object of this kind.
        bearer: Option<String>,
    },
    /// The same, but it needs no person: searches begin to count as proof of absence after `remaining`.
    Searching { error: Option<String>, remaining: Duration },
    /// The result of an apply cannot be stored. It may be a new object of this name, and an error.
    Unstored { name: Option<String>, cause: Sentence, error: Option<Box<Problem>> },
    /// The object once existed, and there is neither state nor a way to find it.
    Unrecoverable { id: Option<String> },
    /// The resource no longer leads to where its object lives.
    Moved { there: Box<Location>, here: Box<Location> },
    /// The account is unknown, and these changes could lead to another. Without a record, none is known.
    MayHaveMoved { changed: Vec<String>, approval: String },
    /// The object that was found has `new` where the status has `old`, so it is in another account.
    Namesake { old: String, new: String },
    /// The object that was found has another value than the spec in this argument of place.
    Elsewhere { argument: Path, value: String },
    /// The object had these secret outputs, and neither `place` nor the connection Secret has them.
    SecretsMissing { missing: Vec<String>, place: String },
    /// Another object has this name, which a successor would need.
    Taken(String),
    /// The cloud may not show an object yet.
    Lagging(Lag),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lag {
    AfterCreate,
    AfterFailedCreate,
    /// It has had its time to show the object of an unfinished create, and has not.
    WrittenOff,
    /// Too few reads have found it absent so far.
    Unconfirmed,
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Self {
        Self::Failed(Failure { step: None, problem })
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Conflict => Self::Conflict,
            Fault::Deferred => Self::Deferred,
            Fault::Refused(diagnostics) => Problem::Quoted(diagnostics).into(),
            Fault::Failed(sentence) => Problem::Relayed(sentence).into(),
        }
    }
}

impl From<FieldError> for Halt {
    fn from(error: FieldError) -> Self {
        Problem::Stated(error.to_string()).into()
    }
}

impl From<ValueError> for Halt {
    fn from(error: ValueError) -> Self {
        Problem::Stated(format!("the state does not fit the plugin's schema: {error}")).into()
    }
}

pub fn fail<T>(message: impl Into<String>) -> Result<T, Halt> {
    Err(Problem::Stated(message.into()).into())
}

pub trait Halting<T> {
    /// Names the step of a failure that has none yet.
    fn during(self, step: Step) -> Result<T, Halt>;

    /// Hands a failure to a caller that can live with it. Any other halt still ends the pass.
    fn tolerated(self) -> Result<Result<T, Problem>, Halt>;
}

impl<T, E: Into<Halt>> Halting<T> for Result<T, E> {
    fn during(self, step: Step) -> Result<T, Halt> {
        self.map_err(|error| match error.into() {
            Halt::Failed(Failure { step: None, problem }) => {
                Halt::Failed(Failure { step: Some(step), problem })
            }
            other => other,
        })
    }

    fn tolerated(self) -> Result<Result<T, Problem>, Halt> {
        match self.map_err(Into::into) {
            Err(Halt::Failed(failure)) => Ok(Err(failure.problem)),
            other => other.map(Ok),
        }
    }
}
