//! The scripted server's answers.

use std::future::pending;

use serde_json::Value;

use crate::http::{NetworkFailure, ResponseStream};

/// What the server does with one request.
#[derive(Clone, Default)]
pub struct Step {
    pub status: u16,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
    pub delay_ms: f64,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Refused,
    Dropped,
    HiddenRedirect,
    BodyBreaks,
    BodyStalls,
    BodyNeverEnds,
}

pub fn reply(status: u16, body: Value) -> Step {
    raw(status, "application/json", body.to_string())
}

pub fn raw(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Step {
    Step { status, body: body.into(), ..Step::default() }.header("content-type", content_type)
}

pub fn bare(status: u16) -> Step {
    Step { status, ..Step::default() }
}

pub fn fault(fault: Fault) -> Step {
    raw(200, "application/json", "{").with_fault(fault)
}

impl Step {
    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.insert(0, (name, value.into()));
        self
    }

    pub fn after(self, delay_ms: f64) -> Self {
        Self { delay_ms, ..self }
    }

    pub fn with_fault(self, fault: Fault) -> Self {
        Self { fault: Some(fault), ..self }
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }
}

pub fn failure(never_connected: bool) -> NetworkFailure {
    NetworkFailure { detail: "scripted".into(), never_connected, ..NetworkFailure::default() }
}

impl ResponseStream for Step {
    fn status(&self) -> u16 {
        self.status
    }

    fn header(&self, name: &str) -> Option<String> {
        self.headers.iter().find(|(known, _)| *known == name).map(|(_, value)| value.clone())
    }

    fn is_hidden_redirect(&self) -> bool {
        self.fault == Some(Fault::HiddenRedirect)
    }

    fn redirected_to(&self) -> Option<String> {
        ResponseStream::header(self, "landed-at")
    }

    async fn chunk(&mut self, most: usize) -> Result<Option<Vec<u8>>, NetworkFailure> {
        match self.fault {
            _ if !self.body.is_empty() => Ok(Some(self.body.drain(..most.min(self.body.len())).collect())),
            Some(Fault::BodyBreaks) => Err(failure(false)),
            Some(Fault::BodyStalls) => pending().await,
            Some(Fault::BodyNeverEnds) => Ok(Some(vec![b' '; most.min(65_536)])),
            _ => Ok(None),
        }
    }
}
