//! The SDK client, and its errors in words.

use std::error::Error as _;
use std::time::Duration;

use aws_config::retry::RetryConfig;
use aws_config::timeout::TimeoutConfig;
use aws_config::{Region, SdkConfig};
use aws_sdk_cloudformation::error::{ProvideErrorMetadata, SdkError};

use crate::error::{Error, Result, bail};

/// As the AWS CLI's flags. What is left out comes from the SDK's usual places.
#[derive(Clone, Default)]
pub struct Connection {
    pub profile: Option<String>,
    pub region: Option<String>,
}

pub struct Aws {
    pub(super) client: aws_sdk_cloudformation::Client,
    pub(super) config: SdkConfig,
    pub(super) connection: Connection,
}

impl Aws {
    pub async fn connect(connection: &Connection) -> Result<Self> {
        let timeouts = TimeoutConfig::builder()
            .connect_timeout(Duration::from_secs(5))
            .operation_attempt_timeout(Duration::from_secs(60));
        let retries = RetryConfig::standard()
            .with_max_attempts(8)
            .with_initial_backoff(Duration::from_millis(200))
            .with_max_backoff(Duration::from_secs(5));
        let mut loader = aws_config::from_env().retry_config(retries).timeout_config(timeouts.build());
        if let Some(profile) = &connection.profile {
            loader = loader.profile_name(profile);
        }
        if let Some(region) = &connection.region {
            loader = loader.region(Region::new(region.clone()));
        }
        let config = loader.load().await;
        if config.region().is_none() {
            bail!("no AWS region is set; pass --region, or set AWS_REGION");
        }
        Ok(Self { client: aws_sdk_cloudformation::Client::new(&config), config, connection: connection.clone() })
    }

    pub(super) fn region(&self) -> &str {
        self.config.region().map_or("", Region::as_ref)
    }
}

/// A call that failed.
#[derive(Debug, Clone)]
pub struct Failure {
    /// The IAM action, such as `cloudformation:GetTemplate`.
    action: String,
    /// Empty where no reply came.
    pub code: String,
    pub message: String,
}

pub type Call<T> = std::result::Result<T, Failure>;

/// For `map_err`. The SDK's debug output holds the raw reply, which can quote a template, so only messages are kept.
pub fn failed<E: ProvideErrorMetadata + std::error::Error + 'static, R: std::fmt::Debug>(
    action: &'static str,
) -> impl Fn(SdkError<E, R>) -> Failure {
    move |error| {
        let causes = || {
            std::iter::successors(error.source(), |cause| (*cause).source())
                .map(|cause| cause.to_string())
                .collect::<Vec<_>>()
                .join(": ")
        };
        Failure {
            action: if action.contains(':') { action.into() } else { format!("cloudformation:{action}") },
            code: error.code().unwrap_or_default().into(),
            message: error.message().map_or_else(causes, str::to_owned),
        }
    }
}

impl Failure {
    pub fn is_denied(&self) -> bool {
        self.code.starts_with("AccessDenied")
    }

    pub fn is_missing_stack(&self) -> bool {
        self.code == "ValidationError" && self.message.starts_with("Stack") && self.message.contains("does not exist")
    }

    /// For `unknowns`: an optional call costs only its own check.
    pub fn costs(&self, check: &str) -> String {
        match self.is_denied() {
            true => format!("{check}: {} is denied", self.action),
            false => format!("{check}: {} failed ({})", self.action, crate::text::shortened(&self.message, 200)),
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let Failure { action, code, message } = &failure;
        let next = match code.as_str() {
            _ if failure.is_denied() => "Allow that action; docs/aws.md has the policy.",
            _ if failure.is_missing_stack() => "Check the name, the region and the account.",
            "ChangeSetNotFound" => "Check the name. Executing any change set deletes the stack's others.",
            "ExpiredToken" | "ExpiredTokenException" | "RequestExpired" => {
                "The credentials have expired; sign in again, for example with `aws sso login`."
            }
            "InvalidClientTokenId" | "SignatureDoesNotMatch" => {
                "AWS does not accept the credentials; check them, or pass --profile."
            }
            "InsufficientCapabilitiesException" => "Name them with --capabilities.",
            "Throttling" => "AWS is throttling this account; try again later.",
            "" if message.to_lowercase().contains("credential") => {
                "Set up credentials as for the AWS CLI, or pass --profile."
            }
            "" => "Check the network and AWS_ENDPOINT_URL, and try again.",
            _ => "",
        };
        Self::new(format!("{action} failed: {message}\n{next}"))
    }
}
