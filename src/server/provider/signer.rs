//! A provider's side of the signed edition: its proofs and its key document.

use std::{
    cell::{OnceCell, RefCell},
    collections::BTreeMap,
};

use serde::Serialize;

use super::{
    host::ProviderHost,
    options::{KeyInfo, SigningOptions},
};
use crate::{
    address::Url,
    diagnostics::wording::quote,
    error::{Code, Reason, SkillError},
    json::{self, Json, Kind, OwnedJson},
    model::ProviderInfo,
    server::{digest::digest, error_response::ErrorResponse},
    trust::signing::{self, NewProof},
    validation::formats::key_owner,
};

const LONGEST_TIME_STEP_MS: f64 = 30_000.0;
/// There can be many documents to sign, because an index differs by type and by the scopes of whoever asks.
const CACHED_PROOFS: usize = 1000;

pub struct Signer {
    kid: String,
    pub fay_id: String,
    /// The provider's URL, whose origin every signed document is bound to.
    pub home: Url,
    lifetime_ms: f64,
    keys: Vec<KeyInfo>,
    /// The bytes of each of those keys, once the host has been asked for them.
    key_bytes: OnceCell<Vec<String>>,
    /// Proofs by a digest of their document and their time of issue.
    proofs: RefCell<BTreeMap<String, OwnedJson>>,
}

#[derive(Serialize)]
struct PublishedKeys<'a> {
    fay_id: &'a str,
    origin: String,
    keys: Vec<PublishedKey<'a>>,
    updated_at: String,
}

#[derive(Serialize)]
struct PublishedKey<'a> {
    #[serde(flatten)]
    info: &'a KeyInfo,
    kty: &'static str,
    crv: &'static str,
    x: &'a str,
}

impl Signer {
    pub fn new(options: SigningOptions, provider: &ProviderInfo, base_url: Option<&Url>) -> Result<Self, SkillError> {
        let SigningOptions { keys, lifetime_ms } = options;
        let kid = keys.first().map(|key| key.kid.clone()).unwrap_or_default();
        let fay_id = key_owner(&kid).unwrap_or_default().to_owned();
        for (position, key) in keys.iter().enumerate() {
            let is_repeat = keys.iter().take(position).any(|earlier| earlier.kid == key.kid);
            if key_owner(&key.kid) != Some(&fay_id) || is_repeat {
                let rule = "All must be one fay_id, \"#\" and a name of their own, as in \"org_example#key-1\".";
                return Err(misconfigured(format!("The kid {} cannot be used. {rule}", quote(&key.kid))));
            }
        }
        if provider.fay_id.is_some_and(|given| given.kind() != Kind::Null && !given.is_str(&fay_id)) {
            return Err(misconfigured(format!("provider.fay_id must be {}, as the kid says.", quote(&fay_id))));
        }
        let home = provider.url().ok_or_else(|| {
            misconfigured("A provider that signs needs provider.url: the http(s) origin that it is served on.".into())
        })?;
        if base_url.is_some_and(|base_url| !base_url.has_origin_of(&home)) {
            return Err(misconfigured("baseUrl must be on the origin of provider.url, or no proof will hold.".into()));
        }
        let lifetime_ms = lifetime_ms.unwrap_or(signing::DEFAULT_LIFETIME_MS);
        Ok(Self { kid, fay_id, home, lifetime_ms, keys, key_bytes: OnceCell::new(), proofs: RefCell::default() })
    }

    /// The time of issue moves in steps, so that one signature and one ETag serve many requests. It lags by one step,
    /// because the reference implementation refuses a proof from even a millisecond ahead of its own clock.
    fn issued_at_ms(&self, host: &impl ProviderHost) -> f64 {
        let step = (self.lifetime_ms / 8.0).clamp(1.0, LONGEST_TIME_STEP_MS).floor();
        ((host.epoch_ms() / step).floor() - 1.0) * step
    }

    /// How long a cache may keep a document, and still hand out one whose proof has time left.
    pub fn cacheable_seconds(&self) -> u32 {
        (self.lifetime_ms / 2000.0) as u32
    }

    /// Adds a proof to `document`, which is the text of an object that has none.
    pub async fn sign(&self, host: &impl ProviderHost, mut document: String) -> Result<String, ErrorResponse> {
        let proof = self.proof_for(host, &document).await.map_err(ErrorResponse::unavailable)?;
        // An index may be megabytes long, so it is not parsed again only to add a member.
        document.pop();
        document.extend([",\"proof\":", proof.text(), "}"]);
        Ok(document)
    }

    async fn proof_for(&self, host: &impl ProviderHost, document: &str) -> Result<OwnedJson, SkillError> {
        let issued_at_ms = self.issued_at_ms(host);
        let issued_at = host.timestamp(issued_at_ms);
        let cache_key = digest(&[&issued_at, document]);
        if let Some(proof) = self.proofs.borrow().get(&cache_key) {
            return Ok(proof.clone());
        }
        let expires_at = host.timestamp(issued_at_ms + self.lifetime_ms);
        let unsigned = json::parse(document).unwrap_or(Json::NULL);
        let proof = NewProof::new(&self.kid, &issued_at, &expires_at)
            .sign(unsigned, async |input| host.sign_proof(input).await)
            .await?;

        let mut proofs = self.proofs.borrow_mut();
        if proofs.len() == CACHED_PROOFS {
            proofs.clear();
        }
        proofs.insert(cache_key, proof.clone());
        Ok(proof)
    }

    pub async fn key_document(&self, host: &impl ProviderHost) -> Result<String, ErrorResponse> {
        let key_bytes = match self.key_bytes.get() {
            Some(key_bytes) => key_bytes,
            None => {
                let read = host
                    .public_keys()
                    .await
                    .map_err(|cause| ErrorResponse::unavailable(signing::unusable_key(cause)))?;
                self.key_bytes.get_or_init(|| read)
            }
        };
        let keys =
            self.keys.iter().zip(key_bytes).map(|(info, x)| PublishedKey { info, kty: "OKP", crv: "Ed25519", x });
        let document = PublishedKeys {
            fay_id: &self.fay_id,
            origin: self.home.origin(),
            keys: keys.collect(),
            updated_at: host.timestamp(self.issued_at_ms(host)),
        };
        Ok(json::write(&document).into_text())
    }
}

fn misconfigured(message: String) -> SkillError {
    SkillError::new(Code::Validation, Reason::InvalidDocument, message)
}
