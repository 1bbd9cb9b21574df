//! A standing exemption: one rule's findings on some resources do not count.

use std::fmt;
use std::time::SystemTime;

use serde::Deserialize;
use toml::Spanned;
use toml::value::Date;
use wildmatch::WildMatch;

use crate::words::RuleId;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Allow {
    pub rule: RuleId,
    resource: String,
    stack: Option<String>,
    pub reason: Spanned<String>,
    /// The last day on which it counts, in UTC.
    pub until: Option<Date>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Standing {
    InForce,
    /// The base revision lacks it, and a pull request cannot exempt itself.
    NotYetMerged,
    Expired(Date),
}

impl Allow {
    pub fn is_for_stack(&self, name: &str) -> bool {
        self.stack
            .as_ref()
            .is_none_or(|pattern| WildMatch::new(pattern).matches(name))
    }

    pub fn names_its_stacks(&self) -> bool {
        self.stack.is_some()
    }

    pub fn is_for_resource(&self, id: &str) -> bool {
        WildMatch::new(&self.resource).matches(id)
    }

    pub(super) fn standing(&self) -> Standing {
        const SECONDS_A_DAY: u64 = 86_400;

        let today = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_secs()
            / SECONDS_A_DAY;
        match self.until {
            Some(day) if days_since_1970(day) < today as i64 => Standing::Expired(day),
            _ => Standing::InForce,
        }
    }
}

/// Counted in years that start in March, so that a leap day is a year's last.
fn days_since_1970(Date { year, month, day }: Date) -> i64 {
    const DAYS_BEFORE_1970: i64 = 719_469;

    let year = i64::from(year) - i64::from(month <= 2);
    let months = (i64::from(month) + 9) % 12;
    let leap_days = year / 4 - year / 100 + year / 400;
    year * 365 + leap_days + (153 * months + 2) / 5 + i64::from(day) - DAYS_BEFORE_1970
}

impl fmt::Display for Allow {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the allow of {} on {}", self.rule, self.resource)
    }
}

#[cfg(test)]
mod tests {
    use super::{Date, days_since_1970};

    #[test]
    fn days_are_counted_across_leap_years() {
        for (year, month, day, expected) in
            [(1970, 1, 1, 0), (2000, 2, 29, 11_016), (2027, 1, 2, 20_820)]
        {
            assert_eq!(days_since_1970(Date { year, month, day }), expected);
        }
    }
}
