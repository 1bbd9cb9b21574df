//! Ctrl-C, SIGTERM and a closed terminal, caught so that a change set can be deleted first.

use crate::error::{Error, Result};

/// A signal that comes after this is made is kept until it is asked for.
pub struct Signals {
    #[cfg(unix)]
    streams: [tokio::signal::unix::Signal; 3],
    #[cfg(windows)]
    streams: [tokio::signal::windows::CtrlC; 1],
    pub has_come: bool,
}

impl Signals {
    pub fn catch() -> Result<Self> {
        let streams = || -> std::io::Result<_> {
            #[cfg(unix)]
            {
                use tokio::signal::unix::{SignalKind, signal};
                Ok([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?, signal(SignalKind::hangup())?])
            }
            #[cfg(windows)]
            Ok([tokio::signal::windows::ctrl_c()?])
        };
        Ok(Self { streams: streams().map_err(|error| Error::about("cannot catch signals", error))?, has_come: false })
    }

    /// The result of `work`, or an error if a signal comes first.
    pub async fn unless_interrupted<T>(&mut self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let signal = futures_util::future::select_all(self.streams.iter_mut().map(|stream| Box::pin(stream.recv())));
        tokio::select! {
            biased;
            _ = signal => {
                self.has_come = true;
                Err(Error::new("interrupted"))
            }
            result = work => result,
        }
    }
}
