//! Puts a large template in S3. One signed request does not warrant building S3's whole SDK.

use std::time::{Duration, SystemTime};

use aws_sdk_cloudformation::config::ProvideCredentials;
use aws_sigv4::http_request::{
    PayloadChecksumKind, PercentEncodingMode, SignableBody, SignableRequest, SigningInstructions,
    SigningSettings, UriPathNormalizationMode, sign,
};
use aws_sigv4::sign::v4::SigningParams;
use aws_types::service_config::ServiceConfigKey;
use reqwest::{Client, Response, redirect};

use crate::sources::aws::client::{
    Aws, Called, FailedCall, LONGEST_ATTEMPT, LONGEST_CONNECT, causes_of,
};
use crate::words::text::{sha1, url_segment};

type Unanswered = Box<dyn std::error::Error>;

impl Aws {
    /// Gives the object's URL.
    pub(super) async fn upload(&self, bucket: &str, body: &str) -> Called<String> {
        const ATTEMPTS: u32 = 4;

        let endpoint = self.s3_endpoint();
        let endpoint = endpoint.trim_end_matches('/');
        let url = format!(
            "{endpoint}/{}/cfnrisk/{}.template",
            url_segment(bucket),
            sha1(body)
        );
        let mut attempt = 1;
        loop {
            match self.put(&url, body).await {
                Ok(reply) if reply.status().is_success() => return Ok(url),
                Ok(reply) if !reply.status().is_server_error() || attempt == ATTEMPTS => {
                    return Err(refusal(reply).await);
                }
                Err(cause) if attempt == ATTEMPTS => {
                    return Err(failed_put("", &causes_of(&*cause)));
                }
                _ => tokio::time::sleep(Duration::from_millis(100 << attempt)).await,
            }
            attempt += 1;
        }
    }

    /// As the SDKs choose it: S3's own setting, then the one for all services.
    fn s3_endpoint(&self) -> String {
        let key = ServiceConfigKey::builder()
            .service_id("S3")
            .env("AWS_ENDPOINT_URL")
            .profile("endpoint_url")
            .build();
        let own = self
            .config
            .service_config()
            .zip(key.ok())
            .and_then(|(all, key)| all.load_config(key));
        own.or(self.config.endpoint_url().map(str::to_owned))
            .unwrap_or_else(|| {
                let region = self.region();
                let suffix = if region.starts_with("cn-") {
                    "amazonaws.com.cn"
                } else {
                    "amazonaws.com"
                };
                format!("https://s3.{region}.{suffix}")
            })
    }

    async fn put(&self, url: &str, body: &str) -> Result<Response, Unanswered> {
        let client = Client::builder()
            .connect_timeout(LONGEST_CONNECT)
            .timeout(LONGEST_ATTEMPT)
            .redirect(redirect::Policy::none())
            .build()?;
        let mut request = client.put(url).body(body.to_owned());
        for (name, value) in self.signature(url, body).await?.headers() {
            request = request.header(name, value);
        }
        Ok(request.send().await?)
    }

    async fn signature(&self, url: &str, body: &str) -> Result<SigningInstructions, Unanswered> {
        let provider = self
            .config
            .credentials_provider()
            .ok_or("there are no credentials")?;
        let identity = provider.provide_credentials().await?.into();

        // S3 differs from the other services in these three.
        let mut settings = SigningSettings::default();
        settings.payload_checksum_kind = PayloadChecksumKind::XAmzSha256;
        settings.percent_encoding_mode = PercentEncodingMode::Single;
        settings.uri_path_normalization_mode = UriPathNormalizationMode::Disabled;

        let parameters = SigningParams::builder()
            .identity(&identity)
            .region(self.region())
            .name("s3")
            .time(SystemTime::now())
            .settings(settings)
            .build()?;
        let content = SignableBody::Bytes(body.as_bytes());
        let request = SignableRequest::new("PUT", url, std::iter::empty(), content)?;
        Ok(sign(request, &parameters.into())?.into_parts().0)
    }
}

async fn refusal(reply: Response) -> FailedCall {
    let status = reply.status().to_string();
    let xml = reply.text().await.unwrap_or_default();
    failed_put(
        element(&xml, "Code").unwrap_or(&status),
        element(&xml, "Message").unwrap_or(&status),
    )
}

fn element<'a>(xml: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = xml.split_once(&format!("<{name}>"))?;
    Some(rest.split_once('<')?.0)
}

fn failed_put(code: &str, message: &str) -> FailedCall {
    FailedCall {
        action: "s3:PutObject".into(),
        code: code.into(),
        message: message.into(),
    }
}
