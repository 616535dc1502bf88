//! The connections of a run, and what it remembers of each server.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ureq::Agent;
use ureq::config::RedirectAuthHeaders;
use ureq::tls::TlsConfig;

const USER_AGENT: &str = concat!("tagsift/", env!("CARGO_PKG_VERSION"));

/// What the downloads of one run share.
pub(super) struct Client {
    pub(super) agent: Agent,
    /// The origins that have answered, each with the time before which it wants no request.
    heard: Mutex<HashMap<String, Instant>>,
}

impl Client {
    pub(super) fn new(timeout: Duration) -> Self {
        #[allow(deprecated, reason = "the provider that replaces it takes minutes to compile")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = Agent::config_builder()
            .user_agent(USER_AGENT)
            // Ranges count the bytes as they are stored.
            .accept_encoding("identity")
            .http_status_as_error(false)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .max_idle_connections(2)
            .timeout_resolve(Some(timeout))
            .timeout_connect(Some(timeout))
            .timeout_recv_response(Some(timeout))
            .timeout_per_read(Some(timeout))
            .timeout_per_write(Some(timeout))
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build());
        Self { agent: config.build().new_agent(), heard: Mutex::default() }
    }

    pub(super) fn heard(&self) -> MutexGuard<'_, HashMap<String, Instant>> {
        self.heard.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
