//! The HTTP client. All of Termpin's network access goes through it.

mod proxy;

use std::time::{Duration, SystemTime};

use termpin_core::system::{OsSystem, System};
use ureq::http::{Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy};
use url::Url;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_ATTEMPTS: usize = 3;
const MAX_REDIRECTS: usize = 10;
/// The delay before a retry if the response has no valid `Retry-After` header.
const DEFAULT_RETRY_DELAY: Duration = Duration::from_secs(1);
/// A request is not retried if `Retry-After` exceeds this delay.
const MAX_RETRY_DELAY: Duration = Duration::from_secs(60);
const MAX_BODY_BYTES: u64 = 32 << 20;
const RETRYABLE_STATUSES: [StatusCode; 4] = [
    StatusCode::TOO_MANY_REQUESTS,
    StatusCode::BAD_GATEWAY,
    StatusCode::SERVICE_UNAVAILABLE,
    StatusCode::GATEWAY_TIMEOUT,
];

pub(crate) struct HttpClient {
    agent: Agent,
}

impl HttpClient {
    pub(crate) fn new() -> Self {
        #[allow(deprecated, reason = "ring builds in seconds, and no secret is sent")]
        let crypto_provider = rustls::crypto::ring::default_provider();
        _ = crypto_provider.install_default();
        // The platform's certificate store includes the root certificate of a corporate proxy.
        let tls_config = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
        let config = Agent::config_builder()
            .tls_config(tls_config)
            .timeout_global(Some(REQUEST_TIMEOUT))
            .http_status_as_error(false)
            // `get` follows redirects itself, because each target may need a different proxy.
            .max_redirects(0)
            .user_agent(concat!("termpin/", env!("CARGO_PKG_VERSION")))
            .build();
        Self { agent: config.into() }
    }

    /// Returns the final response for `raw_url`, after redirects and retries. An error status is
    /// not an `Err`. The error message omits `raw_url`, which the caller adds.
    pub(crate) fn get(&self, raw_url: &str) -> Result<Response<Body>, String> {
        // Parsing percent-encodes the characters that a request cannot contain, as browsers do.
        let mut url = Url::parse(raw_url).map_err(|error| format!("invalid URL ({error})"))?;
        for _ in 0..=MAX_REDIRECTS {
            let response = self.get_with_retry(&url)?;
            let location = match response.headers().get("location") {
                Some(location) if response.status().is_redirection() => {
                    String::from_utf8_lossy(location.as_bytes())
                }
                _ => return Ok(response),
            };
            url = url
                .join(&location)
                .map_err(|error| format!("invalid redirect URL {location:?} ({error})"))?;
        }
        Err(format!("the server sent more than {MAX_REDIRECTS} redirects"))
    }

    fn get_with_retry(&self, url: &Url) -> Result<Response<Body>, String> {
        let proxy = proxy::select_proxy(url, |name| OsSystem.get_env_var(name))
            .map(|proxy_url| Proxy::new(&proxy_url))
            .transpose()
            // The message omits the value, which may contain a password.
            .map_err(|error| {
                format!("invalid proxy URL in `{}_proxy` or `all_proxy` ({error})", url.scheme())
            })?;
        let url_without_fragment = &url[..url::Position::AfterQuery];
        let mut attempt = 1;
        loop {
            let request = self.agent.get(url_without_fragment).config().proxy(proxy.clone());
            let response = request
                .build()
                .call()
                .map_err(|error| format!("the server is unreachable ({error})"))?;
            let delay = get_retry_delay(&response);
            if !RETRYABLE_STATUSES.contains(&response.status())
                || attempt == MAX_ATTEMPTS
                || delay > MAX_RETRY_DELAY
            {
                return Ok(response);
            }
            std::thread::sleep(delay);
            attempt += 1;
        }
    }
}

/// Reads the body of `response`. Fails if it is truncated or exceeds [`MAX_BODY_BYTES`].
pub(crate) fn read_body(response: &mut Response<Body>) -> Result<Vec<u8>, String> {
    let reader = response.body_mut().with_config().limit(MAX_BODY_BYTES);
    reader.read_to_vec().map_err(|error| format!("cannot read the response body ({error})"))
}

/// Parses the `Retry-After` header, which is a number of seconds or an HTTP date.
fn get_retry_delay(response: &Response<Body>) -> Duration {
    let header = response.headers().get("retry-after");
    let value = header.and_then(|value| value.to_str().ok()).unwrap_or_default();
    if let Ok(seconds) = value.parse() {
        return Duration::from_secs(seconds);
    }
    match httpdate::parse_http_date(value) {
        Ok(time) => time.duration_since(SystemTime::now()).unwrap_or_default(),
        Err(_) => DEFAULT_RETRY_DELAY,
    }
}
