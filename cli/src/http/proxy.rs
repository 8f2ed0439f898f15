//! Selects a proxy from environment variables, by curl's rules.

use std::net::Ipv4Addr;

use url::Url;

/// Returns the URL of the proxy for `url`, or `None` to connect directly.
pub(super) fn select_proxy(
    url: &Url,
    get_env_var: impl Fn(&str) -> Option<String>,
) -> Option<String> {
    let get_any_case = |name: &str| get_env_var(name).or_else(|| get_env_var(&name.to_uppercase()));
    let host = url.host_str()?.trim_matches(['[', ']']);
    if matches_no_proxy(host, &get_any_case("no_proxy").unwrap_or_default().to_lowercase()) {
        return None;
    }
    // Uppercase `HTTP_PROXY` is ignored, because a CGI request can set it.
    let scheme_proxy = if url.scheme() == "https" {
        get_any_case("https_proxy")
    } else {
        get_env_var("http_proxy")
    };
    scheme_proxy.or_else(|| get_any_case("all_proxy"))
}

/// Returns whether `host` matches a domain, address, network or `*` in the list `no_proxy`.
fn matches_no_proxy(host: &str, no_proxy: &str) -> bool {
    let entries = no_proxy.split([',', ' ']).map(|entry| entry.trim_matches('.'));
    entries.filter(|entry| !entry.is_empty()).any(|entry| {
        entry == "*"
            || host == entry
            || host.ends_with(&format!(".{entry}"))
            || is_in_network(host, entry)
    })
}

/// Returns whether `host` is an IPv4 address in the CIDR `network`, such as `10.0.0.0/8`.
fn is_in_network(host: &str, network: &str) -> bool {
    if let Some((base_address, prefix_length)) = network.split_once('/')
        && let Ok(address) = host.parse::<Ipv4Addr>()
        && let Ok(base_address) = base_address.parse::<Ipv4Addr>()
        && let Ok(prefix_length) = prefix_length.parse::<u32>()
    {
        return (address.to_bits() ^ base_address.to_bits()).leading_zeros() >= prefix_length;
    }
    false
}

#[cfg(test)]
mod tests {
    use test_case::test_case;

    use super::*;

    #[test_case("http://a.example", "HTTPS_PROXY=s HTTP_PROXY=h", None ; "uppercase http variable")]
    #[test_case("http://a.example", "http_proxy=h all_proxy=a", Some("h") ; "scheme variable first")]
    #[test_case("https://a.example", "HTTPS_PROXY=S https_proxy=s", Some("s") ; "lowercase first")]
    #[test_case("https://a.example", "http_proxy=h ALL_PROXY=a", Some("a") ; "fallback variable")]
    #[test_case("https://b.a.example", "https_proxy=s NO_PROXY=c,.a.example", None ; "subdomain")]
    #[test_case("https://ba.example", "https_proxy=s no_proxy=a.example", Some("s") ; "other domain")]
    #[test_case("https://10.1.2.3", "https_proxy=s no_proxy=10.0.0.0/8", None ; "network")]
    fn selects_same_proxy_as_curl(url: &str, environment: &str, expected: Option<&str>) {
        let proxy = select_proxy(&Url::parse(url).unwrap(), |name| {
            let mut variables = environment.split(' ');
            variables.find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
        });
        assert_eq!(proxy.as_deref(), expected);
    }
}
