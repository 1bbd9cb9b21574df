//! How an Auto Scaling group's UpdatePolicy brings new settings to its instances.

use crate::template::Resource;
use crate::value::Value;

pub enum Rollout<'a> {
    NewGroup,
    InstanceRefresh,
    Batches(Batches),
    /// A rolling update whose numbers are not known.
    OpenBatches {
        size: &'a Value,
        in_service: &'a Value,
    },
    Unseen,
    /// Running instances keep the old settings.
    Missing,
}

pub struct Batches {
    pub size: f64,
    pub in_service: f64,
    pub pause_seconds: f64,
    pub waits_for_signals: bool,
    fleet_size: Option<f64>,
}

impl<'a> Rollout<'a> {
    pub fn of(fleet: &'a Resource) -> Self {
        let policy = fleet.attributes.get("UpdatePolicy");
        let rolling = policy.get("AutoScalingRollingUpdate");
        if policy
            .get("AutoScalingReplacingUpdate")
            .get("WillReplace")
            .truth()
            .is_yes()
        {
            Self::NewGroup
        } else if policy.get("AutoScalingInstanceRefresh").is_surely_set() {
            Self::InstanceRefresh
        } else if rolling.is_hole() {
            Self::Unseen
        } else if rolling.is_present() {
            Self::rolling(fleet, rolling)
        } else {
            Self::Missing
        }
    }

    fn rolling(fleet: &Resource, policy: &'a Value) -> Self {
        const SIGNAL_TIMEOUT: f64 = 300.0;

        let size = policy.get("MaxBatchSize");
        let in_service = policy.get("MinInstancesInService");
        let Some((size, in_service)) = number_or(size, 1.0).zip(number_or(in_service, 0.0)) else {
            return Self::OpenBatches { size, in_service };
        };
        let waits_for_signals = policy.get("WaitOnResourceSignals").truth().is_yes();
        let usual_pause = if waits_for_signals {
            SIGNAL_TIMEOUT
        } else {
            0.0
        };
        Self::Batches(Batches {
            size,
            in_service,
            pause_seconds: policy
                .get("PauseTime")
                .known()
                .and_then(seconds)
                .unwrap_or(usual_pause),
            waits_for_signals,
            fleet_size: fleet
                .get("DesiredCapacity")
                .number()
                .or(fleet.get("MinSize").number()),
        })
    }

    /// Whether the instances get the new settings while something stays in service.
    pub fn is_sound(&self) -> bool {
        match self {
            Self::NewGroup | Self::InstanceRefresh | Self::OpenBatches { .. } => true,
            Self::Batches(batches) => batches.leave_something_running(),
            Self::Unseen | Self::Missing => false,
        }
    }
}

impl Batches {
    /// With no floor, only small batches that are given time do.
    fn leave_something_running(&self) -> bool {
        let are_small = self
            .fleet_size
            .is_some_and(|fleet_size| self.size < fleet_size);
        self.in_service > 0.0 || self.pause_seconds > 0.0 && are_small
    }

    pub fn total_seconds(&self) -> Option<f64> {
        let rounds = (self.fleet_size? / self.size.max(1.0)).ceil();
        Some(rounds * self.pause_seconds).filter(|total| *total > 0.0)
    }
}

/// A secret number counts as unknown, since messages give these.
fn number_or(value: &Value, default: f64) -> Option<f64> {
    if value.is_present() {
        value.number().filter(|_| value.is_open())
    } else {
        Some(default)
    }
}

/// Reads a duration such as `PT1H5M30S`.
fn seconds(text: &str) -> Option<f64> {
    let parts = text.strip_prefix("PT")?.split_inclusive(['H', 'M', 'S']);
    parts.map(seconds_of_part).sum()
}

fn seconds_of_part(part: &str) -> Option<f64> {
    let (number, unit) = part.split_at_checked(part.len() - 1)?;
    let unit = match unit {
        "H" => 3600.0,
        "M" => 60.0,
        "S" => 1.0,
        _ => return None,
    };
    Some(number.parse::<f64>().ok()? * unit)
}
