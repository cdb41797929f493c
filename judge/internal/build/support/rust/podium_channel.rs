//! The way to the judge, for a driver.

use std::fs::File;
use std::io::Write;

/// The real standard output. Once it is open, prints go to the log.
pub struct Channel(File);

impl Channel {
    #[cfg(unix)]
    pub fn open() -> Channel {
        use std::os::unix::io::FromRawFd;
        extern "C" {
            fn dup(from: i32) -> i32;
            fn dup2(from: i32, to: i32) -> i32;
        }
        // SAFETY: the copy is a new descriptor, which nothing else owns.
        unsafe {
            let saved = dup(1);
            assert!(saved >= 0 && dup2(2, 1) >= 0, "no standard output");
            Channel(File::from_raw_fd(saved))
        }
    }

    #[cfg(windows)]
    pub fn open() -> Channel {
        use std::os::windows::io::{AsRawHandle, FromRawHandle, RawHandle};
        const STANDARD_OUTPUT: i32 = -11;
        extern "system" {
            fn SetStdHandle(which: i32, handle: RawHandle) -> i32;
        }
        let saved = std::io::stdout().as_raw_handle();
        // SAFETY: once the handle is replaced, nothing else uses it.
        unsafe {
            SetStdHandle(STANDARD_OUTPUT, std::io::stderr().as_raw_handle());
            Channel(File::from_raw_handle(saved))
        }
    }

    /// Sends a line to the judge.
    pub fn write_line(&mut self, line: &str) {
        let _ = std::io::stdout().flush(); // the log may lose its last words, the run must not
        let sent = self.0.write_all(format!("{line}\n").as_bytes());
        sent.expect("the judge has gone");
    }

    /// Returns the judge's next line, or "" after the last.
    pub fn read_line(&self) -> String {
        let mut line = String::new();
        let heard = std::io::stdin().read_line(&mut line);
        heard.expect("the judge has gone");
        line
    }
}
