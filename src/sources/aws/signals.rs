//! Ctrl-C, SIGTERM and a closed terminal, caught so that a change set can be deleted first.

use std::io;

use futures_util::future::select_all;

use crate::words::{Error, ErrorKind, Result};

#[cfg(unix)]
type SignalStream = tokio::signal::unix::Signal;
#[cfg(windows)]
type SignalStream = tokio::signal::windows::CtrlC;

/// A signal that comes after this is made is kept until it is asked for.
pub struct Signals {
    streams: Vec<SignalStream>,
    pub has_come: bool,
}

impl Signals {
    pub fn catch() -> Result<Self> {
        let streams =
            listen().map_err(|cause| Error::about(ErrorKind::Io, "cannot catch signals", cause))?;
        Ok(Self {
            streams,
            has_come: false,
        })
    }

    /// The result of `work`, or an error if a signal comes first.
    pub async fn unless_interrupted<T>(
        &mut self,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let signal = select_all(
            self.streams
                .iter_mut()
                .map(|stream| Box::pin(stream.recv())),
        );
        tokio::select! {
            biased;
            _ = signal => {
                self.has_come = true;
                Err(Self::interruption())
            }
            result = work => result,
        }
    }

    pub fn interruption() -> Error {
        Error::new(ErrorKind::Interrupted, "interrupted")
    }
}

#[cfg(unix)]
fn listen() -> io::Result<Vec<SignalStream>> {
    use tokio::signal::unix::{SignalKind, signal};

    let kinds = [
        SignalKind::interrupt(),
        SignalKind::terminate(),
        SignalKind::hangup(),
    ];
    kinds.into_iter().map(signal).collect()
}

#[cfg(windows)]
fn listen() -> io::Result<Vec<SignalStream>> {
    Ok(vec![tokio::signal::windows::ctrl_c()?])
}
