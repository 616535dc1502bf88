//! What reading gives next: a row, or a problem to report.

use tagsift_extract::{Problem, ProblemKind, Record};

#[expect(clippy::large_enum_variant, reason = "nearly all are rows")]
pub(super) enum Step {
    /// `None` is a row of nulls.
    Row(Option<Record>),
    Loss(Loss),
}

/// The arguments of an `ArchiveError`.
pub(super) struct Loss {
    pub(super) message: String,
    pub(super) kind: &'static str,
    pub(super) source: String,
    pub(super) offset: Option<u64>,
}

impl From<Result<Record, Problem>> for Step {
    fn from(outcome: Result<Record, Problem>) -> Self {
        let problem = match outcome {
            Ok(record) => return Self::Row(Some(record)),
            Err(problem) => problem,
        };
        let kind = match problem.kind() {
            ProblemKind::Refused => "refused",
            ProblemKind::Unreadable => "unreadable",
            _ => "damaged",
        };
        let (message, source) = (problem.to_string(), problem.input().into());
        Self::Loss(Loss { message, kind, source, offset: problem.offset() })
    }
}
