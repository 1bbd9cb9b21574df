//! The answer to a question that the known values may not decide.

use std::ops::Not;

/// Ordered, so that `min` is "and" and `max` is "or".
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    No,
    Maybe,
    Yes,
}

impl Truth {
    pub fn is_yes(self) -> bool {
        self == Self::Yes
    }

    /// `Yes` or `Maybe`.
    pub fn is_possible(self) -> bool {
        self != Self::No
    }

    /// `Yes` with proof. Its lack proves nothing.
    pub fn if_proved(is_proved: bool) -> Self {
        if is_proved { Self::Yes } else { Self::Maybe }
    }

    pub fn and(self, other: Self) -> Self {
        self.min(other)
    }

    pub fn all(answers: impl IntoIterator<Item = Self>) -> Self {
        let mut result = Self::Yes;
        for answer in answers {
            result = result.and(answer);
            if result == Self::No {
                break;
            }
        }
        result
    }

    pub fn any(answers: impl IntoIterator<Item = Self>) -> Self {
        !Self::all(answers.into_iter().map(Not::not))
    }
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::No => Self::Yes,
            Self::Maybe => Self::Maybe,
            Self::Yes => Self::No,
        }
    }
}
